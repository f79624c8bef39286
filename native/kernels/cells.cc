#include "kernels/cells.h"

#include <cfloat>
#include <cmath>

namespace counterweight {
namespace {

template <class Test>
bool allSlices(const Machine& machine, size_t count, Test test) {
  std::atomic<bool> passed = true;
  machine.forRanges(count, 64, 0.5, [&](size_t begin, size_t end, int) {
    if (passed && !test(begin, end)) passed = false;
  });
  return passed;
}

}  // namespace

bool allWithin(const Machine& machine, const double* cells, size_t count, double limit) {
  return allSlices(machine, count, [&](size_t begin, size_t end) {
    return machine.loops.rows.allWithin(cells + begin, end - begin, limit);
  });
}

bool allWithin(const Machine& machine, const float* cells, size_t count, double limit) {
  const float narrowed = static_cast<float>(std::clamp<double>(limit, -FLT_MAX, FLT_MAX));
  return allSlices(machine, count, [&](size_t begin, size_t end) {
    int within = 1;
    for (size_t at = begin; at < end; at++) within &= std::fabs(cells[at]) <= narrowed;
    return within != 0;
  });
}

}  // namespace counterweight
