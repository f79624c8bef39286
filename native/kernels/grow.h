#pragma once

#include <vector>

#include "kernels/bins.h"

namespace counterweight {

// A split is recorded as its node, its column, and a bit for each bin that goes right. The root is node 0, and
// split s makes nodes 2s + 1 and 2s + 2.
constexpr size_t kSplitWords = 2 + kBins / 32;

struct Binned {
  const uint8_t* bins;
  const uint8_t* categorical;
  size_t rows;
  size_t columns;
};

// src/backend/trees.ts says what each of these means.
struct Growth {
  size_t outputs;
  size_t bestFirst;
  size_t maxDepth;
  size_t tries;
  size_t minLeafRows;
  double minLeafHessian;
  double l2;
  double smoothing;
};

struct TreeJob {
  uint32_t key;
  size_t count;
  const int32_t* rows;  // Null for all of them. The other arrays have an entry for each of these.
  const double* gradients;
  const double* hessians;
  const int32_t* codes;  // May be null if there is one output.
  int32_t* leaves;
  size_t mostSplits;
  int32_t* splits;
  double* gains;
};

// Writes each tree's number of splits to `made`. Throws if a gradient or a hessian is not finite.
void growTrees(const Machine&, const Binned&, const Growth&, const std::vector<TreeJob>&, int32_t* made);

}  // namespace counterweight
