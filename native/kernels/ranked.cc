#include "kernels/ranked.h"

#include <numeric>

#include "pages.h"

namespace counterweight {
namespace {

// Up to this size, a byte can number a tree's nodes, and passing every row by every split is the faster way.
constexpr size_t kSweptNodes = 256;
constexpr size_t kSetWords = 8;

// Rows are ranked this many at a time, on every scale, while their cells are in the first-level cache.
constexpr size_t kChunkRows = 64;

// Copies the rows that go left to the front of `to`, and the others to its back. Returns how many went left.
template <class GoesRight>
size_t divideRows(const uint16_t* from, uint16_t* to, size_t size, GoesRight goesRight) {
  size_t left = 0;
  for (size_t at = 0; at < size; at++) {
    const uint16_t row = from[at];
    to[left] = to[size - 1 - at + left] = row;
    left += !goesRight(row);
  }
  return left;
}

// Some rows, on their way through the trees.
class Block {
 public:
  Block(const Machine& machine, const Forest& forest, const Ranking& ranking, const Cells& x, size_t stride)
      : loops_(machine.loops.trees),
        forest_(forest),
        ranking_(ranking),
        rows_(x.rows),
        stride_(stride),
        planes_(2 * ranking.scaleCount * stride),
        reached_(stride),
        lists_(2 * stride),
        waiting_(stride) {
    for (size_t first = 0; first < rows_; first += kChunkRows) {
      for (size_t scale = 0; scale < ranking.scaleCount; scale++) {
        rank(x, scale, first, std::min(rows_, first + kChunkRows));
      }
    }
  }

  void addTree(size_t tree, double* sums) {
    const size_t root = forest_.roots[tree];
    const size_t end = forest_.endOf(tree);
    bool sweepable = end - root <= kSweptNodes;
    for (size_t node = root; sweepable && node < end; node++) sweepable = cutOf(node) >= 0;
    sums += tree * forest_.width % forest_.outputs;
    if (sweepable) return sweep(root, end, sums);
    divide(root, sums);
  }

 private:
  struct Part {
    uint32_t node;
    uint32_t start;  // Of its rows, in `lists_`.
    uint32_t size;
  };

  int32_t cutOf(size_t node) const { return ranking_.tests[2 * node + 1]; }
  const uint8_t* ranksFor(size_t node) const { return planes_.data() + ranking_.tests[2 * node] * stride_; }

  void rank(const Cells& x, size_t scale, size_t begin, size_t end) {
    const int32_t* own = ranking_.scales + 4 * scale;
    const double* marks = ranking_.marks + own[2];
    const bool categorical = own[1] != 0;
    const size_t stride = stride_;
    uint8_t* plane = planes_.data() + 2 * scale * stride;
    searchColumn(x, own[0], begin, end, marks, own[3], [=](size_t row, double cell, size_t found) {
      const bool known = cell == (categorical ? marks[found] : cell);
      plane[row] = static_cast<uint8_t>(known ? found : categorical ? 255 : 0);
      plane[stride + row] = static_cast<uint8_t>(known ? found : 255);
    });
  }

  void sweep(size_t root, size_t end, double* sums) {
    uint8_t* reached = reached_.data();
    double leaves[kSweptNodes];
    std::fill_n(reached, rows_, 0);
    for (size_t node = root; node < end; node++) {
      const int32_t child = forest_.childOf(node);
      if (child >= 0) {
        loops_.passSplit(ranksFor(node), static_cast<uint8_t>(cutOf(node)), static_cast<uint8_t>(node - root),
                         static_cast<uint8_t>(child - root), reached, rows_);
      } else if (forest_.width == 1) {
        leaves[node - root] = forest_.values[~child];
      }
    }
    const size_t outputs = forest_.outputs;
    if (forest_.width == 1) {
      for (size_t row = 0; row < rows_; row++) sums[row * outputs] += leaves[reached[row]];
    } else {
      for (size_t row = 0; row < rows_; row++) forest_.addLeaf(root + reached[row], sums + row * outputs);
    }
  }

  void divide(size_t root, double* sums) {
    const uint32_t stride = static_cast<uint32_t>(stride_);
    std::iota(lists_.data(), lists_.data() + rows_, uint16_t{0});
    Part part = {static_cast<uint32_t>(root), 0, static_cast<uint32_t>(rows_)};
    for (Part* waiting = waiting_.data();;) {
      const int32_t child = forest_.childOf(part.node);
      const uint16_t* from = lists_.data() + part.start;
      if (child < 0) {
        for (size_t at = 0; at < part.size; at++) forest_.addLeaf(part.node, sums + from[at] * forest_.outputs);
        if (waiting == waiting_.data()) return;
        part = *--waiting;
        continue;
      }
      const uint8_t* ranks = ranksFor(part.node);
      const int32_t cut = cutOf(part.node);
      const uint32_t start = part.start < stride ? part.start + stride : part.start - stride;
      uint16_t* to = lists_.data() + start;
      const auto byCut = [=](size_t row) { return ranks[row] > cut; };
      const auto bySet = [&](size_t row) { return ranking_.sides[~cut + ranks[row] / 32] >> ranks[row] % 32 & 1; };
      const auto left = static_cast<uint32_t>(cut >= 0 ? divideRows(from, to, part.size, byCut)
                                                       : divideRows(from, to, part.size, bySet));
      // Every part that waits has a row, so there is room for them all.
      *waiting = {static_cast<uint32_t>(child + 1), start + left, part.size - left};
      waiting += (left > 0) & (left < part.size);
      part = {static_cast<uint32_t>(child + (left == 0)), start, left > 0 ? left : part.size};
    }
  }

  const TreeLoops& loops_;
  const Forest forest_;
  const Ranking ranking_;
  const size_t rows_;
  const size_t stride_;
  Scratch<uint8_t> planes_;
  Scratch<uint8_t> reached_;
  Scratch<uint16_t> lists_;  // Two lists of the rows. Each level of a tree copies them from one to the other.
  Scratch<Part> waiting_;
};

}  // namespace

bool isSound(const Ranking& ranking, const Forest& forest, size_t columns) {
  for (size_t scale = 0; scale < ranking.scaleCount; scale++) {
    const int32_t* own = ranking.scales + 4 * scale;
    if (static_cast<size_t>(own[0]) >= columns || own[2] < 0 || own[3] < 1 || own[3] > static_cast<int32_t>(kBins) ||
        static_cast<size_t>(own[2]) + own[3] > ranking.markCount) {
      return false;
    }
  }
  for (size_t node = 0; node < forest.nodes; node++) {
    if (forest.childOf(node) < 0) continue;
    const int32_t cut = ranking.tests[2 * node + 1];
    if (static_cast<size_t>(ranking.tests[2 * node]) >= 2 * ranking.scaleCount) return false;
    if (cut < 0 && ~cut + kSetWords > ranking.sideWords) return false;
  }
  return true;
}

void addRankedLeaves(const Machine& machine, const Forest& forest, const Ranking& ranking, const Cells& x,
                     size_t blockRows, double* sums) {
  const double cycles = (10.0 * forest.trees + 10.0 * ranking.scaleCount) * x.rows;
  machine.forEach(divideUp(x.rows, blockRows), cycles, [&](size_t index, int) {
    const size_t first = index * blockRows;
    const Cells own = {x.data + first * x.columns, std::min(blockRows, x.rows - first), x.columns};
    Block block(machine, forest, ranking, own, blockRows);
    for (size_t tree = 0; tree < forest.trees; tree++) block.addTree(tree, sums + first * forest.outputs);
  });
}

}  // namespace counterweight
