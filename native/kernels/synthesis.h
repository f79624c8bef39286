#pragma once

#include "machine.h"

namespace counterweight {

// Row i of the output is source[seeds[i]] + steps[i] * (source[neighbors[i]] - source[seeds[i]]), or a copy of the
// seed where the neighbor is -1.
struct Recipe {
  const int32_t* seeds;
  const int32_t* neighbors;
  const double* steps;
  size_t count;
};

// Blends in float64. A NaN result takes the seed's cell. Integers round half to even, and stop at their type's range.
template <class Cell>
void synthesize(const Machine& machine, const Cell* source, size_t columns, const Recipe& recipe, Cell* output);

}  // namespace counterweight
