#pragma once

#include "machine.h"

namespace counterweight {

// Whether every cell lies within ±limit, which NaN does not.
bool allWithin(const Machine& machine, const double* cells, size_t count, double limit);
bool allWithin(const Machine& machine, const float* cells, size_t count, double limit);

}  // namespace counterweight
