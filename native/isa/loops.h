#pragma once

// The inner loops, compiled once for each instruction set. Everything around them is compiled once, for the baseline.
//
// A file built with wider instructions must use no inline function or template from outside its own namespace, the
// standard library included: the linker keeps one copy of each, and might hand that copy to an older processor.

#include <cstddef>
#include <cstdint>

#include "bits.h"

namespace counterweight {

// The squared distance between two rows. The first `numeric` columns each add their squared difference, and each
// later column, a category code, adds `mismatch` where the two differ. The sum runs from left to right.
struct Metric {
  size_t columns;
  size_t numeric;
  double mismatch;
};

constexpr int kBatch = 32;     // Queries that walk the tree together.
constexpr int kMostLanes = 8;  // Doubles in the widest vector.
constexpr int kRowsAtOnce = 8;
constexpr int kPairsAtOnce = 4;
constexpr int kTileRows = 6;

// Rows quantized to int16, two columns to a word, in groups that are stored column by column.
struct Packed {
  const int32_t* words;
  const int32_t* half;   // Half of each row's squared length, rounded down.
  const int32_t* slack;  // Half of the squared distance that still interests the row, less `half`.
  int32_t first;         // The place of the first of these rows on its side.
};

// A pair that passed the filter, by each row's place on its side.
struct Passed {
  int32_t tileRow;
  int32_t panelRow;
  int32_t halfGap;  // Half of their squared distance on the grid, less 1 at most.
};

// Rows of `width` floats: `numeric` cells, then category codes, then half of the squared length of those cells.
// The kernel of two rows is 2 ^ -(half of their squared distance + `mismatch` for each code that differs).
struct RbfSpace {
  size_t width;
  size_t numeric;
  float mismatch;
};

struct RbfLoops {
  size_t panelWidth;  // Queries in a panel, which is stored column by column.

  // Adds, to the sum of each query of a panel, its kernel with each center times that center's coefficient.
  void (*addPanelSums)(const RbfSpace&, const float* centers, const float* coefficients, size_t count,
                       const float* panel, double* sums);
};

struct SearchLoops {
  int lanes;       // Doubles in a vector.
  int panelWidth;  // Rows in a packed panel.

  // Which `active` queries of a batch, stored column by column, are within their limit of a box.
  uint32_t (*reachBox)(const Metric&, const double* batch, const double* limits, uint32_t active, const double* low,
                       const double* high);

  // Exact distances from one vector of a batch's queries to kRowsAtOnce rows. Entry and bit
  // row * kMostLanes + lane hold a pair's distance, and whether it is within the lane's limit.
  uint64_t (*reachRows)(const Metric&, const double* queries, const double* limits, const double* const* rows,
                        double* distances);

  // Exact distances of kPairsAtOnce unrelated pairs.
  void (*pairDistances)(const Metric&, const double* const* first, const double* const* second, double* distances);

  // Widens a box to hold a row.
  void (*widenBox)(size_t columns, const double* row, double* low, double* high);

  // Rounds (row - center) * scale to the nearest integers.
  void (*quantize)(size_t columns, const double* row, const double* center, double scale, int16_t* quantized);

  // Tests one tile against `panelCount` panels, and returns the number of entries written to `passed`.
  // Indexed by whether the panels' rows are queries too.
  size_t (*filterTile[2])(const Packed& tile, const Packed& panels, size_t words, int panelCount, Passed* passed);
};

struct RowLoops {
  // Whether every cell lies within ±limit, which NaN does not.
  bool (*allWithin)(const double* cells, size_t count, double limit);

  // seed + step * (neighbor - seed), or the seed's cell where that is NaN.
  void (*blendDoubles)(size_t columns, const double* seed, const double* neighbor, double step, double* blended);
  void (*blendFloats)(size_t columns, const float* seed, const float* neighbor, double step, float* blended);
};

struct TreeLoops {
  // Moves the rows that have reached `node` to `left`, or to the node after it if their rank is above `cut`.
  void (*passSplit)(const uint8_t* ranks, uint8_t cut, uint8_t node, uint8_t left, uint8_t* reached, size_t rows);
};

struct Loops {
  const char* name;
  RbfLoops rbf;
  SearchLoops search;
  RowLoops rows;
  TreeLoops trees;
};

}  // namespace counterweight
