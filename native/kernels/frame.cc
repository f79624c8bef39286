#include "kernels/frame.h"

#include <cmath>
#include <cstring>

namespace counterweight {
namespace {

constexpr size_t kFewestServed = 24;
constexpr size_t kSampleSize = 64;
constexpr size_t kCentersTried = 8;

// Keeps the grid's rounding, which grows with the width, well inside int16.
constexpr size_t kWidestLayout = size_t{1} << 20;

// Smaller distances may have lost bits to underflow when they were squared.
constexpr double kSmallestLimit = 1e-140;

// Covers the rounding of float64 sums of up to kWidestLayout terms.
constexpr double kRounding = 1 + 1e-9;

// Distances, not squared, from `center` to the rows of `cells` at `indices`.
std::vector<double> distancesFrom(const Search& search, const double* center, const double* cells,
                                  const Indices& indices) {
  std::vector<double> distances(roundUp(indices.size(), kPairsAtOnce));
  const size_t columns = search.metric.columns;
  search.machine.forRanges(indices.size(), kPairsAtOnce, columns + 20.0, [&](size_t begin, size_t end, int) {
    const double* centers[kPairsAtOnce];
    std::fill_n(centers, kPairsAtOnce, center);
    for (size_t first = begin; first < end; first += kPairsAtOnce) {
      const double* rows[kPairsAtOnce];
      for (size_t pair = 0; pair < kPairsAtOnce; pair++) {
        if (first + pair + 8 < end) search.prefetchRow(cells + indices[first + pair + 8] * columns);
        rows[pair] = cells + indices[std::min(first + pair, end - 1)] * columns;
      }
      search.loops().pairDistances(search.metric, centers, rows, &distances[first]);
    }
    for (size_t at = begin; at < end; at++) distances[at] = std::sqrt(distances[at]);
  });
  return distances;
}

// Radii are rungs of a ladder with four to each doubling, named by the top 13 bits of a float64.
constexpr size_t kRungs = 8194;

// The lowest rung above `length`.
int rungAbove(double length) {
  uint64_t bits;
  std::memcpy(&bits, &length, sizeof bits);
  return static_cast<int>(bits >> 50) + 1;
}

// The rungs, from `begin` up to `end`, of the radii that serve one query.
struct Radii {
  int begin;
  int end;
};

Radii servingRadii(const Search& search, const Layout& layout, int32_t query, double fromCenter) {
  const double limit = std::sqrt(search.lists.limit(query));
  if (limit < kSmallestLimit) return {0, 0};
  // Past this many limits, the grid is so coarse that several times too many pairs would pass. A pile has room
  // for fewer than that.
  const double coarsest = std::max(6.0, (search.lists.areLong() ? 400.0 : 1500.0) / layout.width);
  return {rungAbove((fromCenter + limit) * kRounding), rungAbove(limit * coarsest)};
}

struct Choice {
  int rung = 0;
  size_t served = 0;
};

// The smallest radius that serves as many of the queries as any.
Choice bestRadius(const Search& search, const Layout& layout, const Indices& queries,
                  const std::vector<double>& fromCenter) {
  std::vector<int32_t> changes(kRungs);
  for (size_t at = 0; at < queries.size(); at++) {
    const Radii radii = servingRadii(search, layout, queries[at], fromCenter[at]);
    if (radii.begin >= radii.end) continue;
    changes[radii.begin]++;
    changes[radii.end]--;
  }
  Choice best;
  size_t served = 0;
  for (size_t rung = 0; rung < changes.size(); rung++) {
    served += changes[rung];
    if (served > best.served) best = {static_cast<int>(rung), served};
  }
  return best;
}

// Tries queries from dense and from sparse regions, on a sample.
const double* bestCenter(const Search& search, const Layout& layout, const Indices& pending) {
  Indices sample(std::min(kSampleSize, pending.size()));
  for (size_t at = 0; at < sample.size(); at++) sample[at] = pending[at * pending.size() / sample.size()];
  std::sort(sample.begin(), sample.end(),
            [&](int32_t a, int32_t b) { return search.lists.limit(a) < search.lists.limit(b); });
  const double* best = search.query(sample[0]);
  size_t mostServed = 0;
  for (size_t attempt = 0; attempt < kCentersTried && mostServed < sample.size(); attempt++) {
    const double* center = search.query(sample[attempt * sample.size() / kCentersTried]);
    const size_t served =
        bestRadius(search, layout, sample, distancesFrom(search, center, search.queries, sample)).served;
    if (served <= mostServed) continue;
    best = center;
    mostServed = served;
  }
  return best;
}

}  // namespace

Layout::Layout(const Search& search, const Tree& tree) : width(search.metric.numeric) {
  for (size_t column = search.metric.numeric; column < search.metric.columns; column++) {
    // Queries may have codes that no row has. Those get one more bucket.
    const double codes = tree.high(0)[column] + (search.self ? 1 : 2);
    buckets.push_back(static_cast<int32_t>(std::clamp<double>(codes, 1, kMostBuckets)));
    width += buckets.back();
    sharesBuckets |= buckets.back() == kMostBuckets;
  }
  width = roundUp(width, 2);
}

std::optional<Frame> takeFrame(const Search& search, const Layout& layout, const Indices& rows, Indices& pending) {
  if (pending.size() < kFewestServed || layout.width > kWidestLayout) return std::nullopt;
  Frame frame = {bestCenter(search, layout, pending), 0, {}, {}};
  const std::vector<double> fromCenter = distancesFrom(search, frame.center, search.queries, pending);
  const Choice choice = bestRadius(search, layout, pending, fromCenter);
  if (choice.served < kFewestServed) return std::nullopt;

  Indices unserved;
  std::vector<uint8_t> isOther(search.rowCount);
  for (const int32_t row : rows) isOther[row] = true;
  frame.radius = kSmallestLimit;
  for (size_t at = 0; at < pending.size(); at++) {
    const Radii radii = servingRadii(search, layout, pending[at], fromCenter[at]);
    if (choice.rung < radii.begin || choice.rung >= radii.end) {
      unserved.push_back(pending[at]);
      continue;
    }
    frame.queries.push_back(pending[at]);
    frame.radius = std::max(frame.radius, fromCenter[at]);
    if (search.self) isOther[pending[at]] = false;
  }
  pending = std::move(unserved);

  // In input order, which reads memory from front to back.
  Indices others;
  for (size_t row = 0; row < search.rowCount; row++) {
    if (isOther[row]) others.push_back(static_cast<int32_t>(row));
  }
  const std::vector<double> otherDistances = distancesFrom(search, frame.center, search.rows, others);
  for (size_t at = 0; at < others.size(); at++) {
    if (rungAbove(otherDistances[at]) > choice.rung) continue;
    frame.rows.push_back(others[at]);
    frame.radius = std::max(frame.radius, otherDistances[at]);
  }
  return frame;
}

}  // namespace counterweight
