#include "binding/arguments.h"
#include "kernels/descend.h"
#include "kernels/grow.h"
#include "kernels/ranked.h"

namespace counterweight {
namespace {

// Node numbers, which reach twice the rows, must fit in 31 bits.
constexpr size_t kMostRows = size_t{1} << 30;
constexpr size_t kMostOutputs = 1 << 16;
constexpr size_t kMostTrees = 1 << 12;
constexpr double kHuge = 1e300;

bool allBelow(const View<const int32_t>& indices, size_t end) {
  return std::all_of(indices.data, indices.data + indices.length,
                     [&](int32_t index) { return static_cast<size_t>(index) < end; });
}

Cells readCells(Arguments& arguments) {
  const size_t columns = arguments.whole("columns", 1, INT32_MAX);
  const View<const double> cells = arguments.input<double>("cells");
  arguments.require(cells.length % columns == 0, "cells must hold whole rows");
  return {cells.data, cells.length / columns, columns};
}

// sortColumns(machine, columns, cells, sample, first, sorted)
void sortSample(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const Cells x = readCells(arguments);
  const View<const int32_t> sample = arguments.input<int32_t>("sample");
  const size_t first = arguments.whole("first", 0, x.columns - 1);
  const View<double> sorted = arguments.output<double>("sorted");
  arguments.require(sample.length > 0 && sample.length <= kMostRows && allBelow(sample, x.rows),
                    "sample must list rows of cells");
  const size_t columns = sorted.length / sample.length;
  arguments.require(sorted.length % sample.length == 0 && columns <= x.columns - first,
                    "sorted must hold the sampled cells of some columns");
  sortColumns(machine, x, sample.data, sample.length, first, columns, sorted.data);
}

// binRows(machine, columns, cells, edges, categorical, bins)
void binCells(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const Cells x = readCells(arguments);
  const View<const double> edges = arguments.input<double>("edges");
  const View<const uint8_t> categorical = arguments.input<uint8_t>("categorical");
  const View<uint8_t> bins = arguments.output<uint8_t>("bins");
  arguments.require(edges.length == x.columns * kBins && categorical.length == x.columns,
                    "edges and categorical must describe each column");
  arguments.require(bins.length == roundUp(x.columns, kGroup) * x.rows, "bins must hold whole groups for each row");
  binRows(machine, x, edges.data, categorical.data, bins.data);
}

TreeJob readJob(Arguments& arguments, const Binned& binned, size_t outputs) {
  const auto optional = [&](const char* name) {
    return arguments.skipNull() ? View<const int32_t>{nullptr, 0} : arguments.input<int32_t>(name);
  };
  const uint32_t key = static_cast<uint32_t>(arguments.whole("key", 0, UINT32_MAX));
  const View<const int32_t> rows = optional("rows");
  const View<const double> gradients = arguments.input<double>("gradients");
  const View<const double> hessians = arguments.input<double>("hessians");
  const View<const int32_t> codes = optional("codes");
  const View<int32_t> leaves = arguments.output<int32_t>("leaves");
  const View<int32_t> splits = arguments.output<int32_t>("splits");
  const View<double> gains = arguments.output<double>("gains");
  const size_t count = rows.data == nullptr ? binned.rows : rows.length;
  arguments.require(count > 0 && count <= kMostRows && allBelow(rows, binned.rows), "rows must list rows of bins");
  arguments.require(gradients.length == count && hessians.length == count && leaves.length == count,
                    "gradients, hessians and leaves must have an entry for each row");
  arguments.require(codes.data == nullptr ? outputs == 1 : codes.length == count,
                    "codes must have an entry for each row");
  arguments.require(outputs == 1 || allBelow(codes, outputs), "a code is not an output");
  arguments.require(splits.length == gains.length * kSplitWords, "splits must have a record for each gain");
  return {key,        count,       rows.data,    gradients.data, hessians.data,
          codes.data, leaves.data, gains.length, splits.data,    gains.data};
}

// growTrees(machine, ...growth, bins, categorical, made, ...jobs)
void growAll(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const Growth growth = {
      arguments.whole("outputs", 1, kMostOutputs),
      arguments.whole("bestFirst", 0, 1),
      arguments.whole("maxDepth", 1, INT32_MAX),
      arguments.whole("tries", 1, INT32_MAX),
      arguments.whole("minLeafRows", 1, kMostRows),
      arguments.number("minLeafHessian", 0, kHuge),
      arguments.number("l2", 0, kHuge),
      arguments.number("smoothing", 0, kHuge),
  };
  const View<const uint8_t> bins = arguments.input<uint8_t>("bins");
  const View<const uint8_t> categorical = arguments.input<uint8_t>("categorical");
  const View<int32_t> made = arguments.output<int32_t>("made");
  const size_t rowBytes = roundUp(categorical.length, kGroup);
  arguments.require(rowBytes > 0 && bins.length % rowBytes == 0, "bins must hold whole groups for each row");
  arguments.require(made.length > 0 && made.length <= kMostTrees, "made must have an entry for each of a few trees");
  const Binned binned = {bins.data, categorical.data, bins.length / rowBytes, categorical.length};
  std::vector<TreeJob> jobs;
  for (size_t tree = 0; tree < made.length; tree++) jobs.push_back(readJob(arguments, binned, growth.outputs));
  growTrees(machine, binned, growth, jobs, made.data);
}

struct Descent {
  Cells x;
  Forest forest;
  double* sums;
};

// columns, cells, width, outputs, roots, links, cuts, sets, values, slots, sums
Descent readDescent(Arguments& arguments) {
  const Cells x = readCells(arguments);
  const size_t width = arguments.whole("width", 1, kMostOutputs);
  const size_t outputs = arguments.whole("outputs", 1, kMostOutputs);
  const View<const int32_t> roots = arguments.input<int32_t>("roots");
  const View<const int32_t> links = arguments.input<int32_t>("links");
  const View<const double> cuts = arguments.input<double>("cuts");
  const View<const int32_t> sets = arguments.input<int32_t>("sets");
  const View<const double> values = arguments.input<double>("values");
  const View<const int32_t> slots = arguments.input<int32_t>("slots");
  const View<double> sums = arguments.output<double>("sums");
  arguments.require(outputs % width == 0 && sums.length == x.rows * outputs, "sums must have each row's outputs");
  const Forest forest = {roots.data,  roots.length, links.data, cuts.data,     cuts.length, sets.data,
                         sets.length, values.data,  slots.data, values.length, width,       outputs};
  arguments.require(links.length == 2 * cuts.length && slots.length == (width == 1 ? 0 : values.length),
                    "the trees are not sound");
  return {x, forest, sums.data};
}

// addLeaves(machine, ...descent)
void addAllLeaves(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const auto [x, forest, sums] = readDescent(arguments);
  arguments.require(isSound(forest, x.columns), "the trees are not sound");
  addLeaves(machine, forest, x, sums);
}

// addRankedLeaves(machine, ...descent, blockRows, scales, marks, tests, sides)
void addManyLeaves(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const auto [x, forest, sums] = readDescent(arguments);
  const size_t blockRows = arguments.whole("blockRows", 1, kMostBlockRows);
  const View<const int32_t> scales = arguments.input<int32_t>("scales");
  const View<const double> marks = arguments.input<double>("marks");
  const View<const int32_t> tests = arguments.input<int32_t>("tests");
  const View<const int32_t> sides = arguments.input<int32_t>("sides");
  const Ranking ranking = {scales.data, scales.length / 4, marks.data,  marks.length,
                           tests.data,  sides.data,        sides.length};
  arguments.require(scales.length % 4 == 0 && tests.length == 2 * forest.nodes && isSound(forest, x.columns) &&
                        isSound(ranking, forest, x.columns),
                    "the trees are not sound");
  addRankedLeaves(machine, forest, ranking, x, blockRows, sums);
}

// addLeavesByRow(...descent)
void addFewLeaves(Arguments& arguments) {
  const auto [x, forest, sums] = readDescent(arguments);
  arguments.require(addLeavesByRow(forest, x, sums), "the trees are not sound");
}

}  // namespace

void exportTrees(Napi::Object exports) {
  exportFunction(exports, "sortColumns", sortSample);
  exportFunction(exports, "binRows", binCells);
  exportFunction(exports, "growTrees", growAll);
  exportFunction(exports, "addLeaves", addAllLeaves);
  exportFunction(exports, "addRankedLeaves", addManyLeaves);
  exportFunction(exports, "addLeavesByRow", addFewLeaves);
}

}  // namespace counterweight
