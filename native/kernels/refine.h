#pragma once

#include "kernels/grid.h"

namespace counterweight {

// Each served query's nearest rows on the grid. The k-th of them bounds the true k-th distance, so the filter can
// tighten without touching a float64 row, and a row is computed exactly only if it is still in reach at the end, or
// when a full shortlist has no place for it. Queries are numbered by their place in the frame.
//
// For a small k, a shortlist is kept in order. For a larger one it is a pile, which is pruned whenever it fills.
struct Shortlists {
  Shortlists(const Search& search, const Layout& layout, const Grid& grid, const Indices& queries, const int32_t* half,
             int32_t* slack)
      : search(search),
        grid(grid),
        queries(queries),
        half(half),
        slack(slack),
        piled(!layout.sharesBuckets && search.lists.areLong()),
        // Wider rows have more near ties. With no room, every row falls off at once, which is right where the grid
        // gives no upper bound.
        room(layout.sharesBuckets
                 ? 0
                 : search.lists.k + (piled ? search.lists.k / 2 + 8 : 0) + std::min<size_t>(3 + layout.width / 64, 32)),
        entries(queries.size() * room),
        sizes(queries.size(), piled ? 0 : static_cast<uint32_t>(room)) {
    search.machine.forRanges(queries.size(), 16, 60.0 + 8 * sizes[0], [&](size_t begin, size_t end, int) {
      if (!piled) std::fill(&entries[begin * room], &entries[end * room], kEmpty);
      for (size_t query = begin; query < end; query++) {
        slack[query] = grid.halfReach(search.lists.limit(queries[query])) - half[query];
      }
    });
  }

  // An entry holds a half gap above a row. This one is out of any reach.
  static constexpr int64_t kEmpty = INT64_MAX;

  bool inReach(size_t query, int64_t halfGap) const { return halfGap <= slack[query] + half[query]; }
  void tighten(size_t query, int32_t halfReach) { slack[query] = std::min(slack[query], halfReach - half[query]); }

  void prefetch(size_t query) const {
    const int64_t* next = &entries[query * room + (piled ? sizes[query] : 0)];
    counterweight::prefetch(next);
    if (!piled) counterweight::prefetch(next + room);
  }

  // Keeps the nearest of an ordered shortlist and one more entry, and returns the entry that is left over.
  int64_t insert(size_t query, int64_t carried) {
    int64_t* shortlist = &entries[query * room];
    for (size_t place = 0, places = room; place < places; place++) {
      const int64_t entry = shortlist[place];
      shortlist[place] = entry < carried ? entry : carried;
      carried = entry < carried ? carried : entry;
    }
    if (room > 0) tighten(query, grid.halfReachOfGap(static_cast<int32_t>(shortlist[search.lists.k - 1] >> 32)));
    return carried;
  }

  // Bounds the k-th gap of a pile by counting its entries in bands, and drops those that this puts out of reach.
  void prune(size_t query) {
    constexpr int kBands = 128;
    int64_t* pile = &entries[query * room];
    const size_t size = sizes[query];
    if (size < search.lists.k) return;
    // The bands run down from the reach, and the last takes all that is nearer than they go.
    const int32_t reach = slack[query] + half[query];
    int32_t nearest = reach;
    for (size_t place = 0; place < size; place += 4)
      nearest = std::min(nearest, static_cast<int32_t>(pile[place] >> 32));
    int shift = 0;
    while ((int64_t{reach} - nearest) >> shift >= kBands) shift++;
    uint32_t counts[kBands] = {};
    for (size_t place = 0; place < size; place++) {
      counts[std::clamp<int64_t>((reach - (pile[place] >> 32)) >> shift, 0, kBands - 1)]++;
    }
    int64_t band = 0;
    for (size_t nearer = size - counts[0]; nearer >= search.lists.k; nearer -= counts[band]) band++;
    if (band > 0) tighten(query, grid.halfReachOfGap(static_cast<int32_t>(reach - (band << shift))));

    size_t kept = 0;
    for (size_t place = 0; place < size; place++) {
      const int64_t entry = pile[place];
      pile[kept] = entry;
      kept += inReach(query, entry >> 32);
    }
    sizes[query] = static_cast<uint32_t>(kept);
  }

  const Search& search;
  const Grid& grid;
  const Indices& queries;
  const int32_t* half;
  int32_t* slack;
  bool piled;
  size_t room;
  Scratch<int64_t> entries;
  std::vector<uint32_t> sizes;
};

// One thread's way into the shortlists. No other thread may use the same queries until it has been flushed.
class Refiner {
 public:
  explicit Refiner(Shortlists& shortlists) : shortlists_(shortlists), search_(shortlists.search) {}

  void propose(size_t query, int32_t row, int32_t halfGap) {
    const int64_t entry = halfGap * (int64_t{1} << 32) + row;
    if (!shortlists_.piled) return refineIfInReach(query, shortlists_.insert(query, entry));
    const size_t room = shortlists_.room;
    uint32_t& size = shortlists_.sizes[query];
    shortlists_.entries[query * room + size++] = entry;
    if (size < room) return;
    shortlists_.prune(query);
    // Only exact distances can part so many near ties.
    if (4 * size > 3 * room + search_.lists.k) empty(query);
  }

  // Makes the lists of a range of queries final.
  void finish(size_t begin, size_t end) {
    for (size_t query = begin; query < end; query++) {
      if (query + 4 < end) search_.prefetchQuery(shortlists_.queries[query + 4]);
      if (shortlists_.piled) shortlists_.prune(query);
      empty(query);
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

  void empty(size_t query) {
    const int64_t* entries = &shortlists_.entries[query * shortlists_.room];
    for (size_t place = 0; place < shortlists_.sizes[query]; place++) refineIfInReach(query, entries[place]);
    shortlists_.sizes[query] = 0;
  }

  Shortlists& shortlists_;
  const Search& search_;
  size_t waiting_ = 0;
  size_t queries_[kWaitingPairs];
  int32_t rows_[kWaitingPairs];
  const double* queryCells_[kWaitingPairs];
  const double* rowCells_[kWaitingPairs];
};

}  // namespace counterweight
