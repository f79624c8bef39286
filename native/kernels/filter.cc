#include "kernels/filter.h"

#include <mutex>

#include "kernels/refine.h"

namespace counterweight {
namespace {

// Rows to a block: whole tiles and whole panels on every instruction set, and few enough to stay in the L2 cache.
constexpr size_t kBlock = 192;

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
        if (at + 4 < indices.size()) search.prefetchRow(cells + indices[at + 4] * search.metric.columns);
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

// Tests the queries from `begin` up to `end` against one block of rows. When both are the same side, it takes each
// pair once, and proposes it to both.
void sweep(const Search& search, const Shortlists& shortlists, const Side& queries, size_t begin, size_t end,
           const Side& rows, size_t block) {
  const SearchLoops& loops = search.loops();
  const bool mutual = &queries == &rows;
  const size_t width = loops.panelWidth;
  const size_t rowEnd = std::min((block + 1) * kBlock, rows.indices.size());
  end = std::min(end, queries.indices.size());
  Refiner refiner(shortlists);
  Passed passed[kTileRows * kBlock];
  for (size_t tile = begin; tile < end; tile += kTileRows) {
    const size_t rowBegin = std::max(block * kBlock, mutual ? tile & ~(width - 1) : 0);
    const int panels = static_cast<int>(divideUp(rowEnd - rowBegin, width));
    const size_t count = loops.filterTile[mutual](queries.from(queries.tiles, tile), rows.from(rows.panels, rowBegin),
                                                  rows.words, panels, passed);
    for (const Passed* pair = passed; pair < passed + count; pair++) {
      const size_t query = tile + pair->tileRow;
      const size_t row = rowBegin + pair->panelRow;
      if (query >= end || row >= rowEnd || (mutual && query >= row)) continue;
      refiner.propose(query, rows.indices[row], pair->halfGap);
      if (mutual) refiner.propose(row, rows.indices[query], pair->halfGap);
    }
  }
  refiner.flush();
}

double cyclesPerPair(const Search& search, const Layout& layout) {
  return (layout.width + 6.0) / (8 * search.loops().lanes);
}

// In round r, block i meets block i XOR r. Near blocks meet first, which tightens the limits early, and the meetings
// of one round share no block, so the locks are contended only where rounds overlap.
void sweepAmong(const Search& search, const Shortlists& shortlists, const Side& queries, double cycles) {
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
    sweep(search, shortlists, queries, first * kBlock, (first + 1) * kBlock, queries, second);
  });
}

// Each task owns a strip of queries.
void sweepAcross(const Search& search, const Shortlists& shortlists, const Side& queries, const Side& rows,
                 double cycles) {
  const size_t count = queries.indices.size();
  const size_t blocks = rows.padded / kBlock;
  const size_t strip = std::min(kBlock, roundUp(divideUp(count, 4 * search.machine.threads), kTileRows));
  search.machine.forEach(divideUp(count, strip), cycles, [&](size_t task, int) {
    const size_t begin = task * strip;
    for (size_t block = 0; block < blocks; block++)
      sweep(search, shortlists, queries, begin, begin + strip, rows, block);
  });
}

}  // namespace

double estimateFilterCycles(const Search& search, const Layout& layout, size_t rowCount) {
  const double rows = static_cast<double>(rowCount);
  const double k = static_cast<double>(search.lists.k);
  const double columns = static_cast<double>(search.metric.columns);
  const double packing = (6.0 * layout.width + 100) * (search.self ? 1 : 1 + rows / search.queryCount);
  const double firstLimit = (k + kLeafRows) * (columns / search.loops().lanes + 10);
  const double refining = k * (columns + 60 * (1 + std::log(1 + rows / (k + kLeafRows))));
  return packing + firstLimit + refining + rows * cyclesPerPair(search, layout) / (search.self ? 2 : 1);
}

void filterAndRefine(const Search& search, const Layout& layout, const Frame& frame) {
  const Grid grid(search, layout, frame);
  const Side queries(search, layout, grid, search.queries, frame.queries, true, search.self);
  const size_t count = frame.queries.size();
  const Shortlists shortlists(search, layout, grid, frame.queries, queries.half.data(), queries.slack.data());

  const double cyclesPerRow = count * cyclesPerPair(search, layout);
  const double refining = 300.0 * count * search.lists.k;
  if (search.self) sweepAmong(search, shortlists, queries, cyclesPerRow * count / 2 + refining);
  if (!frame.rows.empty()) {
    const Side rows(search, layout, grid, search.rows, frame.rows, false, true);
    sweepAcross(search, shortlists, queries, rows, cyclesPerRow * frame.rows.size() + refining);
  }
  search.machine.forRanges(count, 1, search.lists.k * (search.metric.columns + 80.0),
                           [&](size_t begin, size_t end, int) { Refiner(shortlists).finish(begin, end); });
}

}  // namespace counterweight
