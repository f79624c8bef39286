#pragma once

#include <cstdint>

#include "machine.h"

namespace counterweight {

constexpr size_t kBins = 256;
constexpr size_t kMissingBin = 255;

// Bins are stored in groups of this many columns, group after group, and row after row within a group. One group's
// histograms fit in the first-level cache, and one load fetches a row's bins for all of them.
constexpr size_t kGroup = 4;

struct Cells {
  const double* data;
  size_t rows;
  size_t columns;
};

// Calls use(row, cell, found) for some rows of a column, where `found` is the number of the first `size` - 1 ascending
// `edges` that lie below the cell. `size` is a power of two. Several rows go at once, since each search is a chain of
// dependent loads.
template <class Use>
void searchColumn(const Cells x, size_t column, size_t begin, size_t end, const double* edges, size_t size, Use use) {
  constexpr size_t kSearches = 8;
  for (size_t first = begin; first < end; first += kSearches) {
    double cells[kSearches];
    size_t found[kSearches] = {};
    for (size_t lane = 0; lane < kSearches; lane++) {
      cells[lane] = x.data[std::min(first + lane, end - 1) * x.columns + column];
    }
    for (size_t step = size / 2; step > 0; step /= 2) {
      for (size_t lane = 0; lane < kSearches; lane++)
        found[lane] += step * (edges[found[lane] + step - 1] < cells[lane]);
    }
    for (size_t lane = 0; lane < std::min(kSearches, end - first); lane++) use(first + lane, cells[lane], found[lane]);
  }
}

// Writes the cells of `columns` columns from `first` on, at the `count` rows of `sample`, ascending with NaN last,
// column after column.
void sortColumns(const Machine&, const Cells&, const int32_t* sample, size_t count, size_t first, size_t columns,
                 double* sorted);

// A cell's bin is the number of its column's kBins - 1 ascending edges that lie below it. NaN gets kMissingBin, and so
// does a category that equals no edge.
void binRows(const Machine&, const Cells&, const double* edges, const uint8_t* categorical, uint8_t* bins);

}  // namespace counterweight
