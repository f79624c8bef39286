#pragma once

#include <optional>

#include "kernels/tree.h"

namespace counterweight {

// The columns of a quantized row: the numeric ones, then a few for each category column, of which a code lights one.
// Codes that share a column look alike to the filter, which only lets more pairs through to the exact test.
struct Layout {
  static constexpr int32_t kMostBuckets = 16;

  Layout(const Search& search, const Tree& tree);

  static int32_t bucketOf(double code, int32_t buckets) {
    const auto whole = static_cast<int32_t>(std::clamp(code, 0.0, 2e9));
    return buckets == kMostBuckets ? whole % kMostBuckets : std::min(whole, buckets - 1);
  }

  std::vector<int32_t> buckets;  // For each category column.
  bool sharesBuckets = false;    // Whether two codes may light the same column.
  size_t width;                  // In all, and even.
};

// A ball around one query, whose rows are quantized on one grid. It serves the queries that can have no neighbor
// outside it, and whose limits are large against the grid's step.
struct Frame {
  const double* center;
  double radius;    // Of the farthest row or query below.
  Indices queries;  // Those served.
  Indices rows;     // Those inside, less the queries served if the search is of the rows themselves.
};

// Finds a frame that serves many of the pending queries, and removes those. Their lists must hold limits.
// Gives nothing when too few would be served to pay for packing the rows.
std::optional<Frame> takeFrame(const Search& search, const Layout& layout, const Indices& rows, Indices& pending);

}  // namespace counterweight
