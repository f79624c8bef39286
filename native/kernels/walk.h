#pragma once

#include <cmath>

#include "kernels/piles.h"
#include "kernels/tree.h"

namespace counterweight {

enum class Goal {
  kLimit,      // Leave each list empty, with a limit that k nearby rows are known to meet.
  kNeighbors,  // Leave each list final.
};

// Walks the tree with a batch of queries, one to a bit of each mask, so that a node costs one vector test and one
// branch for them all. Every distance that it computes is exact.
class Walker {
 public:
  Walker(const Search& search, const Tree& tree);

  // Returns a rough count of the cycles spent. Past `budget` it stops, and the lists mean nothing.
  double walk(const int32_t* queries, size_t count, Goal goal, double budget = HUGE_VAL);

 private:
  void visit(size_t index, uint32_t active);
  void scan(const Tree::Node& leaf, uint32_t active);
  bool offer(int member, double distance, int32_t row);

  const Search& search_;
  const Tree& tree_;
  Scratch<double> batch_;   // All the queries, column by column.
  Scratch<double> closed_;  // Those active at a leaf, likewise.
  Piles piles_;
  double limits_[kBatch] = {};
  const int32_t* queries_ = nullptr;
  Goal goal_ = Goal::kNeighbors;
  uint32_t unfilled_ = 0;  // Queries that have not met k rows yet.
  double spent_ = 0;
  double budget_ = 0;
};

}  // namespace counterweight
