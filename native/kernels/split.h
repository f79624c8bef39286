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

// Finds the split of one column that most raises the sum, over sides and outputs, of gradient² / (hessian + l2).
class Splitter {
 public:
  explicit Splitter(const Rules& rules) : rules_(rules), total_(rules.outputs), rest_(total_), left_(rules.outputs) {}

  // `histogram` has `outputs` sums for each bin.
  Occupied occupied(const Sums* histogram) const;
  Split find(const Sums* histogram, const Occupied&, bool categorical);

 private:
  template <bool kOneOutput>
  void scan(const Sums* histogram, const Occupied& order, bool categorical, double l2, Split& best);

  const Rules rules_;
  std::vector<Sums> total_;
  std::vector<Sums> rest_;  // The rows outside the order being scanned, which may go to either side.
  std::vector<int64_t> left_;
};

}  // namespace counterweight
