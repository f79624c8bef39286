#pragma once

#include "kernels/bins.h"

namespace counterweight {

// src/backend/descend.ts describes the layout.
struct Forest {
  const int32_t* roots;
  size_t trees;
  const int32_t* links;
  const double* cuts;
  size_t nodes;
  const int32_t* sets;
  size_t setWords;
  const double* values;
  size_t valueCount;
  size_t width;
  size_t outputs;
};

// Whether every descent ends at a leaf, having read nothing out of bounds.
bool isSound(const Forest&, size_t columns);

// Adds the values of the leaves that each row reaches to its `outputs` sums, tree after tree.
void addLeaves(const Machine&, const Forest&, const Cells&, double* sums);

// The same sums, for a few rows. It checks only the nodes that they reach, and returns false if one is not sound.
bool addLeavesByRow(const Forest&, const Cells& x, double* sums);

}  // namespace counterweight
