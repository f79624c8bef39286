#include "kernels/descend.h"

#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "bits.h"

namespace counterweight {
namespace {

constexpr int32_t kMissingRight = 1;
constexpr int32_t kCategorical = 2;

// Up to this size, passing every row by every split in vectors is faster than following each row's own path.
constexpr size_t kSweptNodes = 128;

inline bool isListed(const int32_t* set, double cell) {
  if (set[0] < 0) {
    const size_t code = cell >= 0 && cell < -32.0 * set[0] ? static_cast<ptrdiff_t>(cell) : SIZE_MAX;
    return code != SIZE_MAX && (set[1 + code / 32] >> code % 32 & 1);
  }
  const int32_t* first = set + 1;
  for (int32_t length = set[0]; length > 1; length -= length / 2) first += (first[length / 2] <= cell) * (length / 2);
  return set[0] > 0 && *first == cell;
}

// A lone row goes down this many trees at once, so that their loads overlap.
constexpr size_t kLanes = 128;

inline bool hasSet(const Forest& forest, double cut) {
  if (!(cut >= 0 && cut < forest.setWords)) return false;
  const size_t start = static_cast<ptrdiff_t>(cut);
  return static_cast<size_t>(std::llabs(forest.sets[start])) < forest.setWords - start;
}

bool addRow(const Forest forest, const double* cells, size_t columns, double* sums) {
  const double setWords = static_cast<double>(forest.setWords);
  for (size_t first = 0, output = 0; first < forest.trees; first += kLanes) {
    const size_t lanes = std::min(kLanes, forest.trees - first);
    size_t nodes[kLanes];
    uint32_t moving[kLanes];
    for (uint32_t lane = 0; lane < lanes; lane++) {
      moving[lane] = lane;
      nodes[lane] = static_cast<size_t>(forest.roots[first + lane]);
      if (nodes[lane] >= forest.nodes) return false;
    }
    // A level at a time. The lanes are sorted by their kind of test, and drop out at a leaf, all without branching.
    uint32_t listing[kLanes];
    for (size_t count = lanes; count > 0;) {
      size_t numeric = 0;
      size_t listed = 0;
      for (size_t at = 0; at < count; at++) {
        const uint32_t lane = moving[at];
        const int32_t* link = forest.links + 2 * nodes[lane];
        const size_t moves = link[1] >= 0;
        const size_t lists = moves & ((link[0] & kCategorical) != 0);
        moving[numeric] = listing[listed] = lane;
        numeric += moves - lists;
        listed += lists;
      }
      for (size_t at = 0; at < listed; at++) {
        const double cut = forest.cuts[nodes[listing[at]]];
        if (!(cut >= 0 && cut < setWords)) return false;
        prefetch(forest.sets + static_cast<ptrdiff_t>(cut));
      }
      const auto step = [&](size_t lane, auto goesRight) {
        const size_t node = nodes[lane];
        const int32_t test = forest.links[2 * node];
        const size_t child = forest.links[2 * node + 1];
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
      for (size_t at = 0; at < numeric; at++) {
        if (!step(moving[at], byCut)) return false;
      }
      for (size_t at = 0; at < listed; at++) {
        const uint32_t lane = moving[numeric + at] = listing[at];
        if (!hasSet(forest, forest.cuts[nodes[lane]]) || !step(lane, bySet)) return false;
      }
      count = numeric + listed;
    }
    for (size_t lane = 0; lane < lanes; lane++) {
      const size_t place = static_cast<size_t>(~forest.links[2 * nodes[lane] + 1]);
      if (place > forest.valueCount || forest.width > forest.valueCount - place) return false;
      for (size_t at = 0; at < forest.width; at++) sums[output + at] += forest.values[place + at];
      output = output + forest.width == forest.outputs ? 0 : output + forest.width;
    }
  }
  return true;
}

// Up to kSweepRows rows, on their way through the trees.
class Block {
 public:
  Block(const Machine& machine, const Forest& forest, const Cells& x)
      : loops_(machine.loops.trees), forest_(forest), x_(x), places_(2 * x.columns, -1) {}

  void addTree(size_t tree, double* sums) {
    const size_t root = forest_.roots[tree];
    const size_t end = tree + 1 < forest_.trees ? forest_.roots[tree + 1] : forest_.nodes;
    std::fill_n(nodes_, kSweepRows, static_cast<double>(root));
    if (end > root && end - root <= kSweptNodes) sweep(root, end);
    follow();
    sums += tree * forest_.width % forest_.outputs;
    for (size_t at = 0; at < forest_.width; at++) {
      for (size_t row = 0; row < x_.rows; row++) sums[row * forest_.outputs + at] += forest_.values[~links_[row] + at];
    }
  }

 private:
  int32_t testOf(size_t node) const { return forest_.links[2 * node]; }
  int32_t childOf(size_t node) const { return forest_.links[2 * node + 1]; }

  // The cells that a test reads, side by side, with the missing ones at the infinity that sends them their way.
  const double* cellsFor(int32_t test) {
    ptrdiff_t& place = places_[2 * (test >> 2) + (test & kMissingRight)];
    if (place < 0) {
      place = columns_.size();
      columns_.resize(place + kSweepRows);
      for (size_t row = 0; row < x_.rows; row++) {
        const double cell = x_.data[row * x_.columns + (test >> 2)];
        columns_[place + row] = cell == cell ? cell : test & kMissingRight ? HUGE_VAL : -HUGE_VAL;
      }
    }
    return columns_.data() + place;
  }

  // Leaves a row where it meets a categorical test.
  void sweep(size_t root, size_t end) {
    for (size_t node = root; node < end; node++) {
      if (childOf(node) < 0 || testOf(node) & kCategorical) continue;
      loops_.passSplit(cellsFor(testOf(node)), forest_.cuts[node], static_cast<double>(node), childOf(node), nodes_);
    }
  }

  // Takes the rows the rest of the way, a level at a time and without branching, so that their loads overlap.
  void follow() {
    int32_t allLeaves = -1;
    int32_t reached[kSweepRows];
    for (size_t row = 0; row < x_.rows; row++) {
      reached[row] = static_cast<int32_t>(nodes_[row]);
      allLeaves &= links_[row] = childOf(reached[row]);
    }
    if (allLeaves < 0) return;
    uint32_t moving[kSweepRows];
    size_t count = 0;
    for (uint32_t row = 0; row < x_.rows; row++) {
      moving[count] = row;
      count += links_[row] >= 0;
    }
    for (size_t still = 0; count > 0; count = std::exchange(still, 0)) {
      for (size_t at = 0; at < count; at++) {
        const size_t row = moving[at];
        const int32_t test = testOf(reached[row]);
        const double cell = x_.data[row * x_.columns + (test >> 2)];
        const double cut = forest_.cuts[reached[row]];
        int32_t right = cell > cut;
        if (test & kCategorical) {
          right = isListed(forest_.sets + static_cast<size_t>(cut), cell) ^ (test & kMissingRight);
        } else if (cell != cell) {
          right = test & kMissingRight;
        }
        reached[row] = links_[row] + right;
        links_[row] = childOf(reached[row]);
      }
      for (size_t at = 0; at < count; at++) {
        const uint32_t row = moving[still] = moving[at];
        still += links_[row] >= 0;
      }
    }
  }

  const TreeLoops& loops_;
  const Forest forest_;
  const Cells x_;
  std::vector<ptrdiff_t> places_;  // Of each column and side for missing cells, in `columns_`.
  std::vector<double> columns_;
  double nodes_[kSweepRows];
  int32_t links_[kSweepRows];  // The child of the node that each row has reached.
};

}  // namespace

bool isSound(const Forest& forest, size_t columns) {
  for (size_t tree = 0; tree < forest.trees; tree++) {
    if (static_cast<size_t>(forest.roots[tree]) >= forest.nodes) return false;
  }
  for (size_t node = 0; node < forest.nodes; node++) {
    const int32_t test = forest.links[2 * node];
    const int32_t child = forest.links[2 * node + 1];
    const bool linked = child < 0 ? ~child + forest.width <= forest.valueCount
                                  : static_cast<size_t>(child) > node && child + size_t{1} < forest.nodes;
    if (!linked || static_cast<size_t>(test >> 2) >= columns) return false;
    if (test & kCategorical && !hasSet(forest, forest.cuts[node])) return false;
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
  machine.forEach(divideUp(x.rows, kSweepRows), 30.0 * forest.trees * x.rows, [&](size_t index, int) {
    const size_t first = index * kSweepRows;
    Block block(machine, forest, {x.data + first * x.columns, std::min(kSweepRows, x.rows - first), x.columns});
    for (size_t tree = 0; tree < forest.trees; tree++) block.addTree(tree, sums + first * forest.outputs);
  });
}

}  // namespace counterweight
