#include "kernels/filter.h"

#include <mutex>

#include "bits.h"
#include "kernels/grid.h"

namespace counterweight {
namespace {

// Rows to a block: whole tiles and whole panels on every instruction set, and few enough to stay in the L2 cache.
constexpr size_t kBlock = 192;

// Pairs wait until there are this many, which gives their rows time to arrive from memory.
constexpr size_t kWaitingPairs = 16;

// Rows on the grid, as tiles (the side that is broadcast), as panels (the side that fills vectors), or as both.
// Padding rows lie at the center.
struct Side {
  Side(const Search& search, const Layout& layout, const Grid& grid, const double* cells, const Indices& indices,
       bool asTiles, bool asPanels)
      : indices(indices),
        words(layout.width / 2),
        padded(roundUp(indices.size(), kBlock)),
        tiles(asTiles ? padded * words : 0),
        panels(asPanels ? padded * words : 0),
        half(padded),
        slack(padded) {
    search.machine.forRanges(padded, kBlock, 4.0 * layout.width + 50, [&](size_t begin, size_t end, int) {
      const Scratch<int16_t> quantized(layout.width);
      for (size_t at = begin; at < end; at++) {
        if (at < indices.size()) {
          half[at] = grid.quantize(cells + indices[at] * search.metric.columns, quantized.data());
        } else {
          half[at] = 0;
          std::fill_n(quantized.data(), layout.width, int16_t{0});
        }
        slack[at] = -half[at];
        if (asTiles) place(quantized.data(), at, kTileRows, tiles.data());
        if (asPanels) place(quantized.data(), at, search.loops().panelWidth, panels.data());
      }
    });
  }

  void place(const int16_t* quantized, size_t at, size_t groupRows, int32_t* groups) const {
    int32_t* first = groups + (at - at % groupRows) * words + at % groupRows;
    for (size_t word = 0; word < words; word++) std::memcpy(first + word * groupRows, quantized + 2 * word, 4);
  }

  Packed from(const Scratch<int32_t>& groups, size_t at) const { return {&groups[at * words], &half[at], &slack[at]}; }

  const Indices& indices;
  size_t words;
  size_t padded;
  Scratch<int32_t> tiles;
  Scratch<int32_t> panels;
  Scratch<int32_t> half;
  Scratch<int32_t> slack;
};

// Tests queries against rows. When both are the same side, it takes each pair once, and offers it to both lists.
class Sweep {
 public:
  Sweep(const Search& search, const Grid& grid, const Side& queries, const Side& rows)
      : search_(search), grid_(grid), queries_(queries), rows_(rows), mutual_(&queries == &rows) {}

  // The queries from `begin` up to `end`, against one block of rows.
  void run(size_t begin, size_t end, size_t block) {
    const SearchLoops& loops = search_.loops();
    const size_t width = loops.panelWidth;
    const size_t rowEnd = std::min((block + 1) * kBlock, rows_.indices.size());
    end = std::min(end, queries_.indices.size());
    for (size_t tile = begin; tile < end; tile += kTileRows) {
      const size_t rowBegin = std::max(block * kBlock, mutual_ ? tile - tile % width : 0);
      const size_t count = loops.filterTile(queries_.from(queries_.tiles, tile), rows_.from(rows_.panels, rowBegin),
                                            rows_.words, static_cast<int>(divideUp(rowEnd - rowBegin, width)), passed_);
      for (const Passed* passed = passed_; passed < passed_ + count; passed++) {
        const size_t query = tile + passed->tileRow;
        for (uint64_t mask = passed->mask; mask != 0; mask &= mask - 1) {
          const size_t row = rowBegin + passed->panel * width + lowestBit(mask);
          if (query < end && row < rowEnd && (!mutual_ || query < row)) add(query, row);
        }
      }
    }
    refine();
  }

 private:
  void add(size_t query, size_t row) {
    waitingQueries_[waiting_] = query;
    waitingRows_[waiting_] = row;
    queryCells_[waiting_] = search_.query(queries_.indices[query]);
    rowCells_[waiting_] = search_.row(rows_.indices[row]);
    for (size_t column = 0; column < std::min<size_t>(search_.metric.columns, 32); column += 8) {
      prefetch(queryCells_[waiting_] + column);
      prefetch(rowCells_[waiting_] + column);
    }
    search_.lists.prefetch(queries_.indices[query]);
    if (mutual_) search_.lists.prefetch(rows_.indices[row]);
    if (++waiting_ == kWaitingPairs) refine();
  }

  void refine() {
    for (size_t spare = waiting_; spare % kPairsAtOnce != 0; spare++) {
      queryCells_[spare] = rowCells_[spare] = rowCells_[0];
    }
    double distances[kWaitingPairs];
    for (size_t pair = 0; pair < waiting_; pair += kPairsAtOnce) {
      search_.loops().pairDistances(search_.metric, queryCells_ + pair, rowCells_ + pair, distances + pair);
    }
    for (size_t pair = 0; pair < waiting_; pair++) {
      offer(waitingQueries_[pair], waitingRows_[pair], distances[pair]);
      if (mutual_) offer(waitingRows_[pair], waitingQueries_[pair], distances[pair]);
    }
    waiting_ = 0;
  }

  void offer(size_t query, size_t row, double distance) {
    const int32_t list = queries_.indices[query];
    if (!search_.lists.offer(list, distance, rows_.indices[row])) return;
    queries_.slack[query] = grid_.halfReach(search_.lists.limit(list)) - queries_.half[query];
  }

  const Search& search_;
  const Grid& grid_;
  const Side& queries_;
  const Side& rows_;
  const bool mutual_;
  Passed passed_[kTileRows * kBlock / 2];
  size_t waiting_ = 0;
  size_t waitingQueries_[kWaitingPairs];
  size_t waitingRows_[kWaitingPairs];
  const double* queryCells_[kWaitingPairs];
  const double* rowCells_[kWaitingPairs];
};

double cyclesPerPair(const Search& search, const Layout& layout) {
  return (layout.width + 6.0) / (8 * search.loops().lanes);
}

// In round r, block i meets block i XOR r. Near blocks meet first, which tightens the limits early, and the meetings
// of one round share no block, so the locks are contended only where rounds overlap.
void sweepAmong(const Search& search, const Grid& grid, const Side& queries, double cycles) {
  const size_t blocks = queries.padded / kBlock;
  size_t rounds = 1;
  while (rounds < blocks) rounds *= 2;
  std::vector<std::mutex> locks(blocks);
  search.machine.forEach(rounds * blocks, cycles, [&](size_t task, int) {
    const size_t first = task % blocks;
    const size_t second = first ^ (task / blocks);
    if (second < first || second >= blocks) return;
    const std::unique_lock firstLock(locks[first]);
    const auto secondLock = second == first ? std::unique_lock<std::mutex>() : std::unique_lock(locks[second]);
    Sweep(search, grid, queries, queries).run(first * kBlock, (first + 1) * kBlock, second);
  });
}

// Each task owns a strip of queries. Both sides are in the tree's order, so it starts at the block likely nearest.
void sweepAcross(const Search& search, const Grid& grid, const Side& queries, const Side& rows, double cycles) {
  const size_t count = queries.indices.size();
  const size_t blocks = rows.padded / kBlock;
  const size_t strip = std::min(kBlock, roundUp(divideUp(count, 4 * search.machine.threads), kTileRows));
  search.machine.forEach(divideUp(count, strip), cycles, [&](size_t task, int) {
    Sweep sweep(search, grid, queries, rows);
    const size_t begin = task * strip;
    for (size_t step = 0; step < blocks; step++) {
      sweep.run(begin, begin + strip, (begin * blocks / count + step) % blocks);
    }
  });
}

}  // namespace

double estimateFilterCycles(const Search& search, const Layout& layout, size_t rowCount) {
  const double rows = static_cast<double>(rowCount);
  const double k = static_cast<double>(search.lists.k);
  const double columns = static_cast<double>(search.metric.columns);
  const double packing = (6.0 * layout.width + 100) * (search.self ? 1 : 1 + rows / search.queryCount);
  const double firstLimit = (k + kLeafRows) * (columns / search.loops().lanes + 10);
  const double refining = k * (1 + std::log(1 + rows / (k + kLeafRows))) * (columns + 40);
  return packing + firstLimit + refining + rows * cyclesPerPair(search, layout) / (search.self ? 2 : 1);
}

void filterAndRefine(const Search& search, const Layout& layout, const Frame& frame) {
  const Grid grid(search, layout, frame);
  const Side queries(search, layout, grid, search.queries, frame.queries, true, search.self);
  const size_t count = frame.queries.size();
  for (size_t at = 0; at < count; at++) queries.slack[at] += grid.halfReach(search.lists.limit(frame.queries[at]));

  const double cyclesPerRow = count * cyclesPerPair(search, layout);
  const double refining = 20.0 * count * search.lists.k * (search.metric.columns + 40) / 4;
  if (search.self) sweepAmong(search, grid, queries, cyclesPerRow * count / 2 + refining);
  if (!frame.rows.empty()) {
    const Side rows(search, layout, grid, search.rows, frame.rows, false, true);
    sweepAcross(search, grid, queries, rows, cyclesPerRow * frame.rows.size() + refining);
  }
  search.machine.forRanges(count, 1, 40.0 * search.lists.k, [&](size_t begin, size_t end, int) {
    for (size_t at = begin; at < end; at++) search.lists.sort(frame.queries[at]);
  });
}

}  // namespace counterweight
