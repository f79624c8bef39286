#pragma once

#include <algorithm>
#include <cstddef>

#include "isa/loops.h"
#include "pool.h"

namespace counterweight {

constexpr size_t divideUp(size_t amount, size_t unit) { return (amount + unit - 1) / unit; }
constexpr size_t roundUp(size_t amount, size_t unit) { return divideUp(amount, unit) * unit; }

// What one call may use: an instruction set's loops, and some of the pool's threads.
struct Machine {
  // Work worth a thread of its own, in cycles. Below twice this, a call never touches the pool.
  static constexpr double kCyclesPerThread = 250e3;

  const Loops& loops;
  Pool& pool;
  int threads;

  // Runs task(index, thread) for each index. `cycles` is a rough cost of them all.
  void forEach(size_t count, double cycles, const Pool::Task& task) const {
    pool.run(count, static_cast<int>(std::clamp<double>(cycles / kCyclesPerThread, 1, threads)), task);
  }

  // Runs body(begin, end, thread) over slices of 0 to count, which start at multiples of `unit`.
  template <class Body>
  void forRanges(size_t count, size_t unit, double cyclesEach, Body body) const {
    const size_t slice = roundUp(static_cast<size_t>(kCyclesPerThread / 2 / cyclesEach) + 1, unit);
    forEach(divideUp(count, slice), count * cyclesEach,
            [&](size_t index, int thread) { body(index * slice, std::min(count, (index + 1) * slice), thread); });
  }
};

}  // namespace counterweight
