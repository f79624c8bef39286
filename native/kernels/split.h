#pragma once

#include <cstdint>
#include <vector>

#include "kernels/bins.h"

namespace counterweight {

// Sums over rows, in fixed point. Integers add to the same total in any order, and subtract without residue, so a tree
// does not depend on the backend, on the threads, or on which histograms were found by subtraction.
struct alignas(16) Sums {
  int64_t gradient;
  int64_t mass;  // The hessian, shifted left by `countBits`, plus the number of rows.

  void operator+=(const Sums& other) {
    gradient += other.gradient;
    mass += other.mass;
  }
  void operator-=(const Sums& other) {
    gradient -= other.gradient;
    mass -= other.mass;
  }
};

// What a split has to satisfy. Hessians are in the units of `Sums`.
struct Rules {
  size_t outputs;
  int countBits;
  int64_t leastRows;
  double leastHessian;
  double l2;
  double smoothing;        // In rows: a rarer category stays with the missing cells.
  double smoothedHessian;  // The same amount as a hessian, which shrinks the other categories.
};

constexpr double kNoGain = -1e300;

struct Split {
  double gain = kNoGain;
  size_t column = 0;
  uint64_t right[kBins / 64] = {};  // The bins that go right.
};

// The bins of a histogram that hold rows, ascending, without kMissingBin.
struct Occupied {
  uint8_t bins[kBins];
  size_t length = 0;
};

// With more outputs than this, categories are ordered for only this many, and a small node goes without a histogram of
// each output.
constexpr size_t kFewOutputs = 16;

// Some rows of one node. Each one's gradient goes to the output that its code names.
struct Members {
  const int32_t* rows;
  const Sums* sums;      // In the order of `rows`.
  const int32_t* codes;  // By row.
  size_t size;
};

// Finds the split of one column that most raises the sum, over sides and outputs, of gradient² / (hessian + l2).
class Splitter {
 public:
  explicit Splitter(const Rules&);

  // With more than kFewOutputs, this must come before the node's columns.
  void enter(const Members&);

  // `histogram` has `outputs` sums for each bin.
  Occupied occupied(const Sums* histogram) const;
  Split find(const Sums* histogram, const Occupied&, bool categorical);

  // The same for the node that was entered, in time that grows with its rows and not with the outputs. Row r's bin is
  // at r * kGroup.
  Split findByRows(const Members&, const uint8_t* bins, bool categorical);

 private:
  enum Layout { kOneOutput, kByOutput, kByRows };

  struct Entry {
    int64_t gradient;
    int32_t code;
  };

  template <Layout kLayout>
  Split search(const Sums* histogram, const Occupied&, bool categorical);
  template <Layout kLayout>
  void scan(const Sums* histogram, const Occupied& order, bool categorical, double l2, Split& best);
  double addBin(size_t bin, double squares);
  void sumSquares(const Occupied& order, bool restLeft);

  const Rules rules_;
  std::vector<Sums> total_;
  std::vector<Sums> rest_;  // The rows outside the order being scanned, which may go to either side.
  std::vector<int64_t> left_;
  std::vector<int32_t> ordered_;  // The outputs by which categories are ordered.
  double squares_ = 0;            // Of the gradients of the node that was entered.

  // For findByRows.
  std::vector<Entry> entries_;  // Bin after bin.
  size_t starts_[kBins + 1];
  Occupied restBins_;
  double leftSquares_[kBins];  // For each cut of the order being scanned.
  double rightSquares_[kBins];
};

}  // namespace counterweight
