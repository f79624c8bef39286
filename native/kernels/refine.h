#pragma once

#include "kernels/grid.h"

namespace counterweight {

// Each served query's nearest rows on the grid, in order. The k-th of them bounds the true k-th distance, so the filter
// can tighten without touching a float64 row, and a row is computed exactly only if it is still in reach at the end,
// or when it falls off a full shortlist. Queries are numbered by their place in the frame.
struct Shortlists {
  Shortlists(const Search& search, const Layout& layout, const Grid& grid, const Indices& queries, const int32_t* half,
             int32_t* slack)
      : search(search),
        grid(grid),
        queries(queries),
        half(half),
        slack(slack),
        // Wider rows have more near ties. With no room, every row falls off at once, which is right where the grid
        // gives no upper bound, and cheaper than a long insertion.
        room(layout.sharesBuckets || search.lists.k > 64
                 ? 0
                 : search.lists.k + std::min<size_t>(3 + layout.width / 64, 32)),
        entries(queries.size() * room) {
    search.machine.forRanges(queries.size(), 16, 60.0 + 8 * room, [&](size_t begin, size_t end, int) {
      std::fill(&entries[begin * room], &entries[end * room], kEmpty);
      for (size_t query = begin; query < end; query++) {
        slack[query] = grid.halfReach(search.lists.limit(queries[query])) - half[query];
      }
    });
  }

  // An entry holds a half gap above a row. This one is out of any reach.
  static constexpr int64_t kEmpty = INT64_MAX;

  bool inReach(size_t query, int64_t halfGap) const { return halfGap <= slack[query] + half[query]; }
  void tighten(size_t query, int32_t halfReach) const {
    slack[query] = std::min(slack[query], halfReach - half[query]);
  }

  const Search& search;
  const Grid& grid;
  const Indices& queries;
  const int32_t* half;
  int32_t* slack;
  size_t room;
  Scratch<int64_t> entries;
};

// One thread's way into the shortlists. No other thread may use the same queries until it has been flushed.
class Refiner {
 public:
  explicit Refiner(const Shortlists& shortlists) : shortlists_(shortlists), search_(shortlists.search) {}

  void propose(size_t query, int32_t row, int32_t halfGap) {
    if (!shortlists_.inReach(query, halfGap)) return;
    const size_t room = shortlists_.room;
    int64_t* entries = &shortlists_.entries[query * room];
    int64_t carried = halfGap * (int64_t{1} << 32) + row;
    for (size_t place = 0; place < room; place++) {
      const int64_t entry = entries[place];
      entries[place] = entry < carried ? entry : carried;
      carried = entry < carried ? carried : entry;
    }
    if (room > 0) {
      shortlists_.tighten(query,
                          shortlists_.grid.halfReachOfGap(static_cast<int32_t>(entries[search_.lists.k - 1] >> 32)));
    }
    refineIfInReach(query, carried);
  }

  // Makes the lists of a range of queries final.
  void finish(size_t begin, size_t end) {
    const size_t room = shortlists_.room;
    for (size_t query = begin; query < end; query++) {
      if (query + 4 < end) search_.prefetchQuery(shortlists_.queries[query + 4]);
      for (size_t place = 0; place < room; place++) refineIfInReach(query, shortlists_.entries[query * room + place]);
    }
    flush();
    for (size_t query = begin; query < end; query++) search_.lists.sort(shortlists_.queries[query]);
  }

  void flush() {
    for (size_t spare = waiting_; spare % kPairsAtOnce != 0; spare++) {
      queryCells_[spare] = rowCells_[spare] = rowCells_[0];
    }
    double distances[kWaitingPairs];
    for (size_t pair = 0; pair < waiting_; pair += kPairsAtOnce) {
      search_.loops().pairDistances(search_.metric, queryCells_ + pair, rowCells_ + pair, distances + pair);
    }
    for (size_t pair = 0; pair < waiting_; pair++) {
      const int32_t list = shortlists_.queries[queries_[pair]];
      if (!search_.lists.offer(list, distances[pair], rows_[pair])) continue;
      shortlists_.tighten(queries_[pair], shortlists_.grid.halfReach(search_.lists.limit(list)));
    }
    waiting_ = 0;
  }

 private:
  // Pairs wait until there are this many, which gives their rows time to arrive from memory.
  static constexpr size_t kWaitingPairs = 16;

  void refineIfInReach(size_t query, int64_t entry) {
    if (!shortlists_.inReach(query, entry >> 32)) return;
    queries_[waiting_] = query;
    rows_[waiting_] = static_cast<int32_t>(entry & INT32_MAX);
    queryCells_[waiting_] = search_.query(shortlists_.queries[query]);
    rowCells_[waiting_] = search_.row(rows_[waiting_]);
    search_.prefetchRow(rowCells_[waiting_]);
    if (++waiting_ == kWaitingPairs) flush();
  }

  const Shortlists& shortlists_;
  const Search& search_;
  size_t waiting_ = 0;
  size_t queries_[kWaitingPairs];
  int32_t rows_[kWaitingPairs];
  const double* queryCells_[kWaitingPairs];
  const double* rowCells_[kWaitingPairs];
};

}  // namespace counterweight
