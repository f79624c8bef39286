#pragma once

#include <vector>

#include "kernels/lists.h"
#include "machine.h"

namespace counterweight {

using Indices = std::vector<int32_t>;

// One neighbor search. Cells are finite and small enough that no distance overflows, and there are at least k rows
// that a query may have.
struct Search {
  const Machine& machine;
  Metric metric;
  const double* rows;
  size_t rowCount;
  const double* queries;
  size_t queryCount;
  bool self;  // The queries are the rows, and none may have itself.
  Lists lists;
  double reach;  // A query with fewer than k rows within this squared distance may be left with a blank list.

  const SearchLoops& loops() const { return machine.loops.search; }
  const double* row(size_t index) const { return rows + index * metric.columns; }
  const double* query(size_t index) const { return queries + index * metric.columns; }

  // Asks for the start of a row ahead of its use. The processor follows a longer one by itself.
  void prefetchRow(const double* cells) const {
    for (size_t column = 0; column < std::min<size_t>(metric.columns, 64); column += 8) prefetch(cells + column);
  }

  void prefetchQuery(size_t index) const {
    prefetchRow(query(index));
    lists.prefetch(index);
  }
};

// Both give the same lists. Naming one lets a test reach it with a small input.
enum class Strategy { kAutomatic, kWalk, kFilter };

// Fills each query's list with its k nearest rows and their squared distances. docs/search.md explains how.
void findNeighbors(const Search& search, Strategy strategy);

}  // namespace counterweight
