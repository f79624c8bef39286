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

// Writes each column's cells at the `count` rows of `sample`, ascending with NaN last, column after column.
void sortColumns(const Machine&, const Cells&, const int32_t* sample, size_t count, double* sorted);

// A cell's bin is the number of its column's kBins - 1 ascending edges that lie below it. NaN gets kMissingBin, and so
// does a category that equals no edge.
void binRows(const Machine&, const Cells&, const double* edges, const uint8_t* categorical, uint8_t* bins);

}  // namespace counterweight
