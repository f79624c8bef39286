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

  Packed from(const Scratch<int32_t>& groups, size_t at) const {
    return {&groups[at * words], &half[at], &slack[at], static_cast<int32_t>(at)};
  }

  const Indices& indices;
  size_t words;
  size_t padded;
  Scratch<int32_t> tiles;
  Scratch<int32_t> panels;
  Scratch<int32_t> half;
  Scratch<int32_t> slack;
};

// Pairs that passed wait until there are this many. Taken one by one, each would cost several mispredicted branches.
constexpr size_t kFewestProposed = 32;

// Proposes `count` pairs to their tile's row, or if `turned` to their panel's. Only those before `end` are real.
void proposeAll(Shortlists& shortlists, Refiner& refiner, const Passed* passed, size_t count, bool turned, size_t end,
                const Side& rows, bool mutual) {
  uint16_t wanted[kTileRows * kBlock + kFewestProposed];
  size_t size = 0;
  for (size_t at = 0; at < count; at++) {
    const size_t query = passed[at].tileRow, row = passed[at].panelRow;
    const bool real = (query < end) & (row < rows.indices.size()) & (!mutual | (query < row));
    wanted[size] = static_cast<uint16_t>(at);
    size += real & shortlists.inReach(turned ? row : query, passed[at].halfGap);
  }
  for (size_t at = 0; at < size; at++) {
    shortlists.prefetch(turned ? passed[wanted[at]].panelRow : passed[wanted[at]].tileRow);
  }
  for (size_t at = 0; at < size; at++) {
    const Passed& pair = passed[wanted[at]];
    refiner.propose(turned ? pair.panelRow : pair.tileRow, rows.indices[turned ? pair.tileRow : pair.panelRow],
                    pair.halfGap);
  }
}

// Tests the queries from `begin` up to `end` against one block of rows. When both are the same side, it takes each
// pair once, and proposes it to both.
void sweep(const Search& search, Shortlists& shortlists, const Side& queries, size_t begin, size_t end,
           const Side& rows, size_t block) {
  const SearchLoops& loops = search.loops();
  const bool mutual = &queries == &rows;
  const size_t width = loops.panelWidth;
  const size_t rowEnd = std::min((block + 1) * kBlock, rows.indices.size());
  end = std::min(end, queries.indices.size());
  Refiner refiner(shortlists);
  Passed passed[kTileRows * kBlock + kFewestProposed];
  size_t count = 0;
  const auto propose = [&] {
    proposeAll(shortlists, refiner, passed, count, false, end, rows, mutual);
    if (mutual) proposeAll(shortlists, refiner, passed, count, true, end, rows, mutual);
    count = 0;
  };
  // The first limits are loose and fall fast, so the first block is taken in growing steps.
  size_t first = block * kBlock;
  for (size_t step = mutual || block > 0 ? kBlock : width; first < rowEnd; first += step, step = first) {
    for (size_t tile = begin; tile < end; tile += kTileRows) {
      const size_t from = std::max(first, mutual ? tile & ~(width - 1) : 0);
      const int panels = static_cast<int>(divideUp(std::min(first + step, rowEnd) - from, width));
      count += loops.filterTile[mutual](queries.from(queries.tiles, tile), rows.from(rows.panels, from), rows.words,
                                        panels, passed + count);
      if (count >= kFewestProposed) propose();
    }
    propose();
  }
  refiner.flush();
}

double cyclesPerPair(const Search& search, const Layout& layout) {
  return (layout.width + 6.0) / (8 * search.loops().lanes);
}

// The rounds that it takes for each of `count` parties to meet each other, if in round r party i meets party i XOR r.
size_t countRounds(size_t count) {
  size_t rounds = 1;
  while (rounds < count) rounds *= 2;
  return rounds;
}

// Blocks meet in rounds. Near blocks meet first, which tightens the limits early. A thread takes the meetings of two
// teams of blocks, whose shortlists so stay in its own cache. The meetings of one round share no team, so the locks are
// contended only where rounds overlap.
void sweepAmong(const Search& search, Shortlists& shortlists, const Side& queries, double cycles) {
  const size_t blocks = queries.padded / kBlock;
  const size_t team = countRounds(std::clamp<size_t>(blocks / (12 * search.machine.threads), 1, 8));
  const size_t teams = divideUp(blocks, team);
  std::vector<std::mutex> locks(teams);
  search.machine.forEach(countRounds(teams) * teams, cycles, [&](size_t task, int) {
    const size_t home = task % teams;
    const size_t away = home ^ (task / teams);
    if (away < home || away >= teams) return;
    const std::unique_lock homeLock(locks[home]);
    const auto awayLock = away == home ? std::unique_lock<std::mutex>() : std::unique_lock(locks[away]);
    for (size_t meeting = 0; meeting < team * team; meeting++) {
      const size_t first = home * team + meeting % team;
      const size_t second = away * team + (meeting % team ^ meeting / team);
      if (second < first || second >= blocks) continue;
      sweep(search, shortlists, queries, first * kBlock, (first + 1) * kBlock, queries, second);
    }
  });
}

// Each task owns a strip of queries.
void sweepAcross(const Search& search, Shortlists& shortlists, const Side& queries, const Side& rows, double cycles) {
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
  Shortlists shortlists(search, layout, grid, frame.queries, queries.half.data(), queries.slack.data());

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
