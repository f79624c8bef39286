#include "kernels/rbf.h"

#include <vector>

#include "pages.h"

namespace counterweight {

void rbfSums(const Machine& machine, const RbfSpace& space, const float* centers, const float* coefficients,
             size_t centerCount, const float* queries, size_t queryCount, double* sums) {
  const RbfLoops& loops = machine.loops.rbf;
  const size_t lanes = loops.panelWidth;
  const double cyclesEach = space.width + centerCount * (1 + space.width / 14.0);
  machine.forRanges(queryCount, lanes, cyclesEach, [&](size_t begin, size_t end, int) {
    const Scratch<float> panel(lanes * space.width);
    std::vector<double> panelSums;
    for (size_t first = begin; first < end; first += lanes) {
      for (size_t lane = 0; lane < lanes; lane++) {
        const float* query = queries + std::min(first + lane, end - 1) * space.width;
        for (size_t column = 0; column < space.width; column++) panel[column * lanes + lane] = query[column];
      }
      panelSums.assign(lanes, 0);
      loops.addPanelSums(space, centers, coefficients, centerCount, panel.data(), panelSums.data());
      std::copy_n(panelSums.begin(), std::min(lanes, end - first), sums + first);
    }
  });
}

}  // namespace counterweight
