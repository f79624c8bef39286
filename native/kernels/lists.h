#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "bits.h"

namespace counterweight {

// Each query's k best rows so far, by (distance, row), kept in the output arrays as a heap with the worst on top.
// That order is total, so the final lists do not depend on the order in which rows were offered.
class Lists {
 public:
  Lists(size_t k, int32_t* rows, double* distances) : k(k), rows_(rows), distances_(distances) {}

  const size_t k;

  // Empties a list. It then accepts rows at up to `limit`.
  void clear(size_t query, double limit = std::numeric_limits<double>::infinity()) const {
    std::fill_n(rows_ + query * k, k, kNoRow);
    std::fill_n(distances_ + query * k, k, limit);
  }

  // No row farther than this can be a neighbor.
  double limit(size_t query) const { return distances_[query * k]; }

  bool isFull(size_t query) const { return rows_[query * k] != kNoRow; }

  void prefetch(size_t query) const {
    counterweight::prefetch(rows_ + query * k);
    counterweight::prefetch(distances_ + query * k);
  }

  // Returns whether the row was taken. No row may be offered to one list twice.
  bool offer(size_t query, double distance, int32_t row) const {
    const size_t top = query * k;
    if (!before(distance, row, distances_[top], rows_[top])) return false;
    sink(distances_ + top, rows_ + top, k, distance, row);
    return true;
  }

  // Turns a heap into its final order, nearest first.
  void sort(size_t query) const {
    double* distances = distances_ + query * k;
    int32_t* rows = rows_ + query * k;
    for (size_t last = k - 1; last > 0; last--) {
      const double distance = distances[last];
      const int32_t row = rows[last];
      distances[last] = distances[0];
      rows[last] = rows[0];
      sink(distances, rows, last, distance, row);
    }
  }

  void copy(size_t from, size_t to) const {
    std::copy_n(rows_ + from * k, k, rows_ + to * k);
    std::copy_n(distances_ + from * k, k, distances_ + to * k);
  }

 private:
  static constexpr int32_t kNoRow = std::numeric_limits<int32_t>::max();

  static bool before(double distance, int32_t row, double otherDistance, int32_t otherRow) {
    return (distance < otherDistance) | ((distance == otherDistance) & (row < otherRow));
  }

  // Replaces the top of a heap.
  static void sink(double* distances, int32_t* rows, size_t size, double distance, int32_t row) {
    size_t at = 0;
    for (size_t child = 1; child < size; child = 2 * at + 1) {
      const size_t sibling = std::min(child + 1, size - 1);
      child += before(distances[child], rows[child], distances[sibling], rows[sibling]);
      if (!before(distance, row, distances[child], rows[child])) break;
      distances[at] = distances[child];
      rows[at] = rows[child];
      at = child;
    }
    distances[at] = distance;
    rows[at] = row;
  }

  int32_t* rows_;
  double* distances_;
};

}  // namespace counterweight
