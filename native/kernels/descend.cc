#include "kernels/descend.h"

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "bits.h"

namespace counterweight {
namespace {

constexpr int32_t kMissingRight = 1;
constexpr int32_t kCategorical = 2;

// Rows go through a tree this many at a time, while it is in the cache.
constexpr size_t kBlockRows = 128;

inline bool isListed(const int32_t* set, double cell) {
  if (set[0] < 0) {
    const bool within = (cell >= 0) & (cell < -32.0 * set[0]);
    const size_t code = static_cast<ptrdiff_t>(within ? cell : 0);
    return within & (set[1 + code / 32] >> code % 32 & 1);
  }
  const int32_t* first = set + 1;
  for (int32_t length = set[0]; length > 1; length -= length / 2) first += (first[length / 2] <= cell) * (length / 2);
  return set[0] > 0 && *first == cell;
}

// A lone row goes down this many trees at once, so that their loads overlap. Each has a bit in a word.
constexpr size_t kLanes = 64;

inline bool hasSet(const Forest& forest, double cut) {
  if (!(cut >= 0 && cut < forest.setWords)) return false;
  const size_t start = static_cast<ptrdiff_t>(cut);
  return static_cast<size_t>(std::llabs(forest.sets[start])) < forest.setWords - start;
}

inline bool hasValues(const Forest& forest, size_t leaf) {
  const size_t first = ~forest.childOf(leaf);
  if (forest.width == 1) return first < forest.valueCount;
  const size_t count = static_cast<size_t>(forest.links[2 * leaf]);
  return first <= forest.valueCount && count <= forest.valueCount - first &&
         std::all_of(forest.slots + first, forest.slots + first + count,
                     [&](int32_t slot) { return static_cast<size_t>(slot) < forest.width; });
}

bool addRow(const Forest forest, const double* cells, size_t columns, double* sums) {
  for (size_t first = 0, output = 0; first < forest.trees; first += kLanes) {
    const size_t lanes = std::min(kLanes, forest.trees - first);
    size_t nodes[kLanes];
    const auto step = [&](size_t lane, auto goesRight) {
      const size_t node = nodes[lane];
      const int32_t test = forest.links[2 * node];
      const size_t child = forest.childOf(node);
      if (static_cast<size_t>(test >> 2) >= columns || child <= node || child + 1 >= forest.nodes) return false;
      const size_t next = nodes[lane] = child + goesRight(cells[test >> 2], forest.cuts[node], test & kMissingRight);
      prefetch(forest.links + 2 * next);
      prefetch(forest.cuts + next);
      return true;
    };
    const auto byCut = [](double cell, double cut, int missing) { return cell == cell ? +(cell > cut) : missing; };
    const auto bySet = [&](double cell, double cut, int missing) {
      return isListed(forest.sets + static_cast<ptrdiff_t>(cut), cell) ^ missing;
    };
    for (size_t lane = 0; lane < lanes; lane++) {
      nodes[lane] = static_cast<size_t>(forest.roots[first + lane]);
      if (nodes[lane] >= forest.nodes) return false;
    }
    // A level at a time. The lanes are sorted by their kind of test, and drop out at a leaf, all without branching.
    for (uint64_t moving = lowBits(lanes); moving != 0;) {
      uint64_t listing = 0;
      for (uint64_t bits = std::exchange(moving, 0); bits != 0; bits &= bits - 1) {
        const int32_t* link = forest.links + 2 * nodes[lowestBit(bits)];
        const uint64_t bit = bits & (0 - bits);
        moving |= bit & (0 - uint64_t{link[1] >= 0});
        listing |= bit & (0 - uint64_t{(link[0] & kCategorical) != 0});
      }
      for (uint64_t bits = moving & ~listing; bits != 0; bits &= bits - 1) {
        if (!step(lowestBit(bits), byCut)) return false;
      }
      for (uint64_t bits = moving & listing; bits != 0; bits &= bits - 1) {
        const size_t lane = lowestBit(bits);
        if (!hasSet(forest, forest.cuts[nodes[lane]]) || !step(lane, bySet)) return false;
      }
    }
    for (size_t lane = 0; lane < lanes; lane++) {
      if (!hasValues(forest, nodes[lane])) return false;
      forest.addLeaf(nodes[lane], sums + output);
      output = output + forest.width == forest.outputs ? 0 : output + forest.width;
    }
  }
  return true;
}

// Takes up to kBlockRows rows down a tree, a level at a time and without branching, so that their loads overlap.
void addTree(const Forest forest, size_t tree, const Cells x, double* sums) {
  int32_t reached[kBlockRows];
  uint32_t moving[kBlockRows];
  std::fill_n(reached, x.rows, forest.roots[tree]);
  std::iota(moving, moving + x.rows, 0);
  for (size_t count = forest.childOf(forest.roots[tree]) < 0 ? 0 : x.rows, still = 0; count > 0;
       count = std::exchange(still, 0)) {
    for (size_t at = 0; at < count; at++) {
      const size_t row = moving[at];
      const size_t node = reached[row];
      const int32_t test = forest.links[2 * node];
      const double cell = x.data[row * x.columns + (test >> 2)];
      const double cut = forest.cuts[node];
      int32_t right = cell > cut;
      if (test & kCategorical) {
        right = isListed(forest.sets + static_cast<size_t>(cut), cell) ^ (test & kMissingRight);
      } else if (cell != cell) {
        right = test & kMissingRight;
      }
      reached[row] = forest.childOf(node) + right;
    }
    for (size_t at = 0; at < count; at++) {
      const uint32_t row = moving[still] = moving[at];
      still += forest.childOf(reached[row]) >= 0;
    }
  }
  sums += tree * forest.width % forest.outputs;
  for (size_t row = 0; row < x.rows; row++) forest.addLeaf(reached[row], sums + row * forest.outputs);
}

}  // namespace

bool isSound(const Forest& forest, size_t columns) {
  if (forest.trees == 0 ? forest.nodes != 0 : forest.roots[0] != 0) return false;
  for (size_t tree = 0, node = 0; tree < forest.trees; tree++) {
    const size_t end = forest.endOf(tree);
    if (end <= node || end > forest.nodes) return false;
    for (; node < end; node++) {
      const int32_t test = forest.links[2 * node];
      const int32_t child = forest.childOf(node);
      const bool sound = child < 0 ? hasValues(forest, node)
                                   : static_cast<size_t>(child) > node && child + size_t{1} < end &&
                                         static_cast<size_t>(test >> 2) < columns &&
                                         (!(test & kCategorical) || hasSet(forest, forest.cuts[node]));
      if (!sound) return false;
    }
  }
  return true;
}

bool addLeavesByRow(const Forest& forest, const Cells& x, double* sums) {
  for (size_t row = 0; row < x.rows; row++) {
    if (!addRow(forest, x.data + row * x.columns, x.columns, sums + row * forest.outputs)) return false;
  }
  return true;
}

void addLeaves(const Machine& machine, const Forest& forest, const Cells& x, double* sums) {
  machine.forEach(divideUp(x.rows, kBlockRows), 30.0 * forest.trees * x.rows, [&](size_t index, int) {
    const size_t first = index * kBlockRows;
    const Cells block = {x.data + first * x.columns, std::min(kBlockRows, x.rows - first), x.columns};
    for (size_t tree = 0; tree < forest.trees; tree++) addTree(forest, tree, block, sums + first * forest.outputs);
  });
}

}  // namespace counterweight
