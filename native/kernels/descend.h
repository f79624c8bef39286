#pragma once

#include "kernels/bins.h"

namespace counterweight {

// src/backend/forest.ts describes the layout.
struct Forest {
  const int32_t* roots;
  size_t trees;
  const int32_t* links;
  const double* cuts;
  size_t nodes;
  const int32_t* sets;
  size_t setWords;
  const double* values;
  const int32_t* slots;
  size_t valueCount;
  size_t width;
  size_t outputs;

  int32_t childOf(size_t node) const { return links[2 * node + 1]; }
  size_t endOf(size_t tree) const { return tree + 1 < trees ? static_cast<size_t>(roots[tree + 1]) : nodes; }

  void addLeaf(size_t node, double* sums) const {
    const size_t first = ~childOf(node);
    if (width == 1) {
      *sums += values[first];
    } else {
      for (size_t at = first; at < first + links[2 * node]; at++) sums[slots[at]] += values[at];
    }
  }
};

// Whether every descent ends at a leaf of its own tree, having read nothing out of bounds.
bool isSound(const Forest&, size_t columns);

// Adds the values of the leaves that each row reaches to its `outputs` sums, tree after tree.
void addLeaves(const Machine&, const Forest&, const Cells&, double* sums);

// The same sums, for a few rows. It checks only the nodes that they reach, and returns false if one is not sound.
bool addLeavesByRow(const Forest&, const Cells& x, double* sums);

}  // namespace counterweight
