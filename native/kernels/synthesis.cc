#include "kernels/synthesis.h"

#include <cstring>
#include <limits>
#include <type_traits>

#include "bits.h"

namespace counterweight {
namespace {

// Each thread fills whole huge pages, so that two seldom wait on the same fault.
constexpr size_t kSliceBytes = size_t{4} << 20;

constexpr size_t kLookAhead = 6;

template <class Cell>
void blend(const RowLoops& loops, size_t columns, const Cell* seed, const Cell* neighbor, double step, Cell* blended) {
  if constexpr (std::is_same_v<Cell, double>) {
    loops.blendDoubles(columns, seed, neighbor, step, blended);
  } else if constexpr (std::is_same_v<Cell, float>) {
    loops.blendFloats(columns, seed, neighbor, step, blended);
  } else {
    // At this size a float64 has no fraction, so adding it rounds half to even.
    constexpr double kRounder = 0x1.8p52;
    constexpr double kLowest = std::numeric_limits<Cell>::lowest();
    constexpr double kHighest = std::numeric_limits<Cell>::max();
    for (size_t column = 0; column < columns; column++) {
      const double own = seed[column];
      const double cell = std::min(kHighest, std::max(kLowest, own + step * (neighbor[column] - own)));
      blended[column] = static_cast<Cell>(cell + kRounder - kRounder);
    }
  }
}

}  // namespace

template <class Cell>
void synthesize(const Machine& machine, const Cell* source, size_t columns, const Recipe& recipe, Cell* output) {
  const size_t rowBytes = columns * sizeof(Cell);
  const size_t slice = std::min(divideUp(kSliceBytes, rowBytes), recipe.count / (4 * machine.threads) + 1);
  const double cycles = recipe.count * (rowBytes / 3.0 + 10);
  machine.forEach(divideUp(recipe.count, slice), cycles, [&](size_t task, int) {
    const size_t end = std::min(recipe.count, (task + 1) * slice);
    for (size_t row = task * slice; row < end;) {
      const int32_t seed = recipe.seeds[row];
      if (recipe.neighbors[row] >= 0) {
        if (row + kLookAhead < end) prefetch(source + std::max(recipe.neighbors[row + kLookAhead], 0) * columns);
        blend(machine.loops.rows, columns, source + seed * columns, source + recipe.neighbors[row] * columns,
              recipe.steps[row], output + row * columns);
        row++;
        continue;
      }
      // Copies of consecutive rows move as one.
      size_t next = row + 1;
      while (next < end && recipe.neighbors[next] < 0 && recipe.seeds[next] - 1 == recipe.seeds[next - 1]) next++;
      std::memcpy(output + row * columns, source + seed * columns, (next - row) * rowBytes);
      row = next;
    }
  });
}

template void synthesize(const Machine&, const double*, size_t, const Recipe&, double*);
template void synthesize(const Machine&, const float*, size_t, const Recipe&, float*);
template void synthesize(const Machine&, const int32_t*, size_t, const Recipe&, int32_t*);
template void synthesize(const Machine&, const uint32_t*, size_t, const Recipe&, uint32_t*);
template void synthesize(const Machine&, const int16_t*, size_t, const Recipe&, int16_t*);
template void synthesize(const Machine&, const uint16_t*, size_t, const Recipe&, uint16_t*);
template void synthesize(const Machine&, const int8_t*, size_t, const Recipe&, int8_t*);
template void synthesize(const Machine&, const uint8_t*, size_t, const Recipe&, uint8_t*);

}  // namespace counterweight
