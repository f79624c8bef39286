#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "bits.h"
#include "kernels/selection.h"

namespace counterweight {

// Each query's k best rows so far, by (distance, row), kept in the output arrays as a heap with the worst on top.
// That order is total, so the final lists do not depend on the order in which rows were offered.
//
// A heap fills from the bottom, which takes linear time. Until it is full, its top holds the limit and, in place of a
// row, minus the number of free places.
class Lists {
 public:
  Lists(size_t k, int32_t* rows, double* distances) : k(k), rows_(rows), distances_(distances) {}

  const size_t k;

  // Past this, keeping rows in order as they come costs more than sorting them out later.
  bool areLong() const { return k > 16; }

  // Empties a list. It then accepts rows at up to `limit`.
  void clear(size_t query, double limit = std::numeric_limits<double>::infinity()) const {
    rows_[query * k] = -static_cast<int32_t>(k);
    distances_[query * k] = limit;
  }

  // No row farther than this can be a neighbor.
  double limit(size_t query) const { return distances_[query * k]; }

  bool isFull(size_t query) const { return rows_[query * k] >= 0; }

  void prefetch(size_t query) const {
    counterweight::prefetch(rows_ + query * k);
    counterweight::prefetch(distances_ + query * k);
  }

  // Returns whether the row was taken. No row may be offered to one list twice.
  bool offer(size_t query, double distance, int32_t row) const {
    const size_t top = query * k;
    if (!before(distance, row, distances_[top], rows_[top])) return false;
    const size_t at = isFull(query) ? 0 : -++rows_[top];
    sink(distances_ + top, rows_ + top, at, k, distance, row);
    return true;
  }

  // Turns a heap into its final order, nearest first. One that never filled is made blank: row 0, at infinity.
  void sort(size_t query) const {
    double* distances = distances_ + query * k;
    int32_t* rows = rows_ + query * k;
    if (!isFull(query)) {
      std::fill_n(distances, k, std::numeric_limits<double>::infinity());
      std::fill_n(rows, k, 0);
      return;
    }
    if (areLong()) return sortKeys(distances, rows, 0, k);
    for (size_t last = k - 1; last > 0; last--) {
      const double distance = distances[last];
      const int32_t row = rows[last];
      distances[last] = distances[0];
      rows[last] = rows[0];
      sink(distances, rows, 0, last, distance, row);
    }
  }

  void assign(size_t query, const double* distances, const int32_t* rows) const {
    std::copy_n(distances, k, distances_ + query * k);
    std::copy_n(rows, k, rows_ + query * k);
  }

  void copy(size_t from, size_t to) const { assign(to, distances_ + from * k, rows_ + from * k); }

 private:
  // Without their signs, every row comes before a count of free places.
  static bool before(double distance, uint32_t row, double otherDistance, uint32_t otherRow) {
    return (distance < otherDistance) | ((distance == otherDistance) & (row < otherRow));
  }

  // Replaces the top of the heap that lies below `at`.
  static void sink(double* distances, int32_t* rows, size_t at, size_t size, double distance, int32_t row) {
    for (size_t child = 2 * at + 1; child < size; child = 2 * at + 1) {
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
