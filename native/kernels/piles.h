#pragma once

#include <cmath>

#include "kernels/lists.h"
#include "kernels/selection.h"
#include "pages.h"

namespace counterweight {

// What the walk keeps in place of long lists: for each query of a batch, the rows that it met within its limit, in no
// order. Adding one takes a fixed time, where a heap takes log k, and a full pile is cut back to its k nearest.
class Piles {
 public:
  Piles(size_t count, size_t k) : k_(k), room_(2 * k), distances_(count * room_), rows_(count * room_), sizes_(count) {}

  void clear(size_t pile) { sizes_[pile] = 0; }

  // Returns whether the pile is due to be cut: when it first has k rows, and whenever it is full.
  bool add(size_t pile, double distance, int32_t row) {
    const size_t size = ++sizes_[pile];
    distances_[pile * room_ + size - 1] = distance;
    rows_[pile * room_ + size - 1] = row;
    return size == k_ || size == room_;
  }

  // Drops the rows that k others are nearer than, and returns the k-th distance.
  double cut(size_t pile) {
    double* distances = &distances_[pile * room_];
    int32_t* rows = &rows_[pile * room_];
    size_t& size = sizes_[pile];
    if (size <= k_) return size < k_ ? HUGE_VAL : *std::max_element(distances, distances + k_);
    selectAt(distances, rows, 0, size, k_ - 1);
    const double limit = distances[k_ - 1];
    size = partition(distances, rows, k_, size, [&](double distance) { return distance <= limit; });
    if (2 * size > room_ + k_) {
      sortKeys(distances, rows, 0, size);
      size = k_;
    }
    return limit;
  }

  // Makes a query's list final.
  void finish(size_t pile, const Lists& lists, size_t query) {
    cut(pile);
    sortKeys(&distances_[pile * room_], &rows_[pile * room_], 0, sizes_[pile]);
    lists.assign(query, &distances_[pile * room_], &rows_[pile * room_]);
  }

 private:
  size_t k_;
  size_t room_;
  Scratch<double> distances_;
  Scratch<int32_t> rows_;
  Scratch<size_t> sizes_;
};

}  // namespace counterweight
