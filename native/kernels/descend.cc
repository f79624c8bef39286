#include "kernels/descend.h"

namespace counterweight {
namespace {

constexpr int32_t kMissingRight = 1;
constexpr int32_t kCategorical = 2;

// Rows go down a tree side by side and without branching, so that their loads overlap.
constexpr size_t kLanes = 8;
constexpr size_t kBlockRows = 128;

bool isListed(const int32_t* set, double cell) {
  const int32_t* first = set + 1;
  for (int32_t length = set[0]; length > 1; length -= length / 2) first += (first[length / 2] <= cell) * (length / 2);
  return set[0] > 0 && *first == cell;
}

void descend(const Forest& forest, const double* const* rows, size_t* nodes) {
  for (int32_t allLeaves = 0; allLeaves >= 0;) {
    allLeaves = -1;
    for (size_t lane = 0; lane < kLanes; lane++) {
      const size_t node = nodes[lane];
      const int32_t test = forest.links[2 * node];
      const int32_t child = forest.links[2 * node + 1];
      const double cell = rows[lane][test >> 2];
      const double cut = forest.cuts[node];
      const size_t right = test & kCategorical
                               ? isListed(forest.sets + static_cast<size_t>(cut), cell) ^ (test & kMissingRight)
                               : (cell > cut) | ((cell != cell) & test);
      const size_t stays = static_cast<size_t>(static_cast<ptrdiff_t>(child) >> 31);
      nodes[lane] = (node & stays) | ((child + right) & ~stays);
      allLeaves &= child;
    }
  }
}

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
    if (!(test & kCategorical)) continue;
    if (!(forest.cuts[node] >= 0 && forest.cuts[node] < forest.setWords)) return false;
    const size_t start = static_cast<size_t>(forest.cuts[node]);
    if (static_cast<size_t>(forest.sets[start]) >= forest.setWords - start) return false;
  }
  return true;
}

void addLeaves(const Machine& machine, const Forest& forest, const Cells& x, double* sums) {
  machine.forRanges(x.rows, kBlockRows, 30.0 * forest.trees + 1, [&](size_t begin, size_t end, int) {
    for (size_t tree = 0; tree < forest.trees; tree++) {
      const size_t output = tree * forest.width % forest.outputs;
      for (size_t first = begin; first < end; first += kLanes) {
        const double* rows[kLanes];
        size_t nodes[kLanes];
        for (size_t lane = 0; lane < kLanes; lane++) {
          rows[lane] = x.data + std::min(first + lane, end - 1) * x.columns;
          nodes[lane] = forest.roots[tree];
        }
        descend(forest, rows, nodes);
        for (size_t lane = 0; lane < std::min(kLanes, end - first); lane++) {
          const double* values = forest.values + ~forest.links[2 * nodes[lane] + 1];
          for (size_t at = 0; at < forest.width; at++)
            sums[(first + lane) * forest.outputs + output + at] += values[at];
        }
      }
    }
  });
}

}  // namespace counterweight
