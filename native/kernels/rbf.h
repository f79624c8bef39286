#pragma once

#include "machine.h"

namespace counterweight {

// sums[query] = the sum over the centers of coefficient * kernel(center, query). Threads divide the queries.
void rbfSums(const Machine& machine, const RbfSpace& space, const float* centers, const float* coefficients,
             size_t centerCount, const float* queries, size_t queryCount, double* sums);

}  // namespace counterweight
