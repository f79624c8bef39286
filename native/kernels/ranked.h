#pragma once

#include "kernels/descend.h"

namespace counterweight {

// A block's rows are numbered in 16 bits.
constexpr size_t kMostBlockRows = 1 << 16;

// src/backend/ranked.ts describes the method and the layout.
struct Ranking {
  const int32_t* scales;
  size_t scaleCount;
  const double* marks;
  size_t markCount;
  const int32_t* tests;  // Two for each of the forest's nodes.
  const int32_t* sides;
  size_t sideWords;
};

// Whether a sound forest stays within bounds under this ranking.
bool isSound(const Ranking&, const Forest&, size_t columns);

// The same sums as addLeaves gives, for `blockRows` rows at a time.
void addRankedLeaves(const Machine&, const Forest&, const Ranking&, const Cells&, size_t blockRows, double* sums);

}  // namespace counterweight
