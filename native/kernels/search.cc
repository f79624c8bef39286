#include "kernels/search.h"

#include <cmath>
#include <numeric>

#include "kernels/copies.h"
#include "kernels/filter.h"
#include "kernels/frame.h"
#include "kernels/tree.h"
#include "kernels/walk.h"

namespace counterweight {
namespace {

// Each frame costs a pass over all rows. Queries that so many have not served lie in small clusters, which suit the
// walk.
constexpr int kMostFrames = 24;

// Ordering the rows costs about as much as comparing this many queries with them all.
bool isWorthOrdering(const Search& search) {
  const double columns = static_cast<double>(search.metric.columns);
  return search.queryCount * (columns + 3) / search.loops().lanes > 3 * columns + 300;
}

Indices sequence(size_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// Walks from a sample of the queries, and gives up once that has cost more than the filter would.
bool isWalkCheaper(const Search& search, const Tree& tree, const Indices& queries, double filterCycles) {
  const size_t batches = divideUp(queries.size(), kBatch);
  const size_t probes = std::clamp<size_t>(batches / 48, 1, 24);
  Walker walker(search, tree);
  // A head start forgives a costly batch, and yet a hopeless walk is given up early.
  const size_t headStart = std::min<size_t>(probes, 3);
  const double allowance = filterCycles * kBatch;
  double budget = allowance * headStart;
  for (size_t probe = 0; probe < probes && budget > 0; probe++) {
    const size_t first = batches * (2 * probe + 1) / (2 * probes) * kBatch;
    budget -= walker.walk(&queries[first], std::min<size_t>(kBatch, queries.size() - first), Goal::kNeighbors, budget);
    if (budget > 0 && probe + headStart < probes) budget += allowance;
  }
  return budget > 0;
}

void walkAll(const Search& search, const Tree& tree, const Indices& queries, Goal goal, double cyclesEach) {
  std::vector<std::unique_ptr<Walker>> walkers(search.machine.threads);
  // With few queries, smaller batches keep every thread busy.
  const size_t batch = std::clamp<size_t>(roundUp(queries.size() / search.machine.threads, 4), 4, kBatch);
  search.machine.forRanges(queries.size(), batch, cyclesEach, [&](size_t begin, size_t end, int thread) {
    if (!walkers[thread]) walkers[thread] = std::make_unique<Walker>(search, tree);
    for (size_t first = begin; first < end; first += batch) {
      walkers[thread]->walk(&queries[first], std::min(batch, end - first), goal);
    }
  });
}

void searchTree(const Search& search, const Tree& tree, Strategy strategy) {
  Indices pending = search.self ? tree.order : tree.orderQueries(sequence(search.queryCount));
  const double columns = static_cast<double>(search.metric.columns);
  const double leafCycles = (search.lists.k + kLeafRows) * (columns + 20);
  const double scanCycles = tree.order.size() * (columns + 3) / search.loops().lanes;

  const Layout layout(search, tree);
  const double filterCycles = estimateFilterCycles(search, layout, tree.order.size());
  if (strategy == Strategy::kAutomatic) {
    // Long lists are costly to keep either way, which the cost of a bare scan leaves out.
    const bool walk = scanCycles < (search.lists.areLong() ? 0.3 : 1.5) * filterCycles ||
                      isWalkCheaper(search, tree, pending, filterCycles);
    strategy = walk ? Strategy::kWalk : Strategy::kFilter;
  }
  if (strategy == Strategy::kWalk) return walkAll(search, tree, pending, Goal::kNeighbors, leafCycles);

  if (search.reach == HUGE_VAL) {
    walkAll(search, tree, pending, Goal::kLimit, leafCycles);
  } else {
    for (size_t query = 0; query < search.queryCount; query++) search.lists.clear(query, search.reach);
  }
  // Unless blocks of queries meet each other, their order is free, and input order reads memory from front to back.
  if (!search.self) pending = sequence(search.queryCount);
  for (int round = 0; round < kMostFrames; round++) {
    const std::optional<Frame> frame = takeFrame(search, layout, tree.order, pending);
    if (!frame) break;
    filterAndRefine(search, layout, *frame);
  }
  walkAll(search, tree, search.self ? pending : tree.orderQueries(pending), Goal::kNeighbors, scanCycles);
}

}  // namespace

void findNeighbors(const Search& search, Strategy strategy) {
  if (search.queryCount == 0) return;
  if (strategy == Strategy::kAutomatic && !isWorthOrdering(search)) {
    const Tree oneLeaf(search, sequence(search.rowCount), search.rowCount);
    const double scanCycles = static_cast<double>(search.rowCount) * search.metric.columns / search.loops().lanes;
    return walkAll(search, oneLeaf, sequence(search.queryCount), Goal::kNeighbors, scanCycles);
  }
  Copies copies = findCopies(search);
  // Small leaves cost time to build, which few queries cannot repay.
  const size_t leafRows = std::max(kLeafRows, roundUp(4 * search.rowCount / search.queryCount, kRowsAtOnce));
  searchTree(search, Tree(search, std::move(copies.needed), leafRows), strategy);
  if (!search.self) return;
  for (const Copies::Surplus& surplus : copies.surplus) search.lists.copy(surplus.twin, surplus.row);
}

}  // namespace counterweight
