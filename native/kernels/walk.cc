#include "kernels/walk.h"

#include "bits.h"

namespace counterweight {

Walker::Walker(const Search& search, const Tree& tree)
    : search_(search),
      tree_(tree),
      batch_(search.metric.columns * kBatch),
      closed_(search.metric.columns * kBatch),
      piles_(search.lists.areLong() ? std::min<size_t>(kBatch, search.queryCount) : 0, search.lists.k) {
  std::fill_n(batch_.data(), search.metric.columns * kBatch, 0);
  std::fill_n(closed_.data(), search.metric.columns * kBatch, 0);
}

double Walker::walk(const int32_t* queries, size_t count, Goal goal, double budget) {
  const Lists& lists = search_.lists;
  queries_ = queries;
  goal_ = goal;
  budget_ = budget;
  spent_ = 0;
  for (size_t member = 0; member < count; member++) search_.prefetchQuery(queries[member]);
  // A few columns at a time, or a wide batch would push itself out of the cache.
  for (size_t first = 0, columns = search_.metric.columns; first < columns; first += 32) {
    for (size_t member = 0; member < count; member++) {
      const double* cells = search_.query(queries[member]);
      for (size_t column = first; column < std::min(first + 32, columns); column++)
        batch_[column * kBatch + member] = cells[column];
    }
  }
  for (size_t member = 0; member < count; member++) {
    lists.areLong() ? piles_.clear(member) : lists.clear(queries[member]);
    limits_[member] = HUGE_VAL;
  }
  unfilled_ = static_cast<uint32_t>(lowBits(count));
  visit(0, unfilled_);
  if (spent_ > budget) return spent_;
  for (size_t member = 0; member < count; member++) {
    if (goal == Goal::kLimit) {
      lists.clear(queries[member], lists.areLong() ? piles_.cut(member) : limits_[member]);
    } else if (lists.areLong()) {
      piles_.finish(member, lists, queries[member]);
    } else {
      lists.sort(queries[member]);
    }
  }
  return spent_;
}

// Returns whether the member's limit may have changed.
inline bool Walker::offer(int member, double distance, int32_t row) {
  const Lists& lists = search_.lists;
  const int32_t query = queries_[member];
  if (search_.self && row == query) return false;
  if (lists.areLong()) spent_ += 40;
  if (!(lists.areLong() ? piles_.add(member, distance, row) : lists.offer(query, distance, row))) return false;
  limits_[member] = lists.areLong() ? piles_.cut(member) : lists.limit(query);
  unfilled_ &= ~(uint32_t{limits_[member] < HUGE_VAL} << member);
  return true;
}

void Walker::visit(size_t index, uint32_t active) {
  const Metric& metric = search_.metric;
  const uint32_t filled = active & ~unfilled_;
  active &= unfilled_;
  if (filled != 0 && goal_ == Goal::kNeighbors) {
    active |= search_.loops().reachBox(metric, batch_.data(), limits_, filled, tree_.low(index), tree_.high(index));
    spent_ += 30 + 30.0 * metric.columns / search_.loops().lanes;
  }
  if (active == 0 || spent_ > budget_) return;
  const Tree::Node& node = tree_.nodes[index];
  if (node.right == 0) return scan(node, active);

  // The side of one active query goes first, since the others lie near it. A query with no limit yet would accept
  // anything it met there, so it always starts on its own side.
  const auto isLeft = [&](uint32_t members) { return batch_[node.column * kBatch + lowestBit(members)] < node.split; };
  const bool leftFirst = isLeft(active);
  const size_t first = leftFirst ? index + 1 : node.right;
  const size_t second = leftFirst ? node.right : index + 1;
  uint32_t early = 0;
  for (uint32_t rest = active & unfilled_; rest != 0; rest &= rest - 1) {
    early |= uint32_t{isLeft(rest) != leftFirst} << lowestBit(rest);
  }
  if (early != 0) visit(second, early);
  visit(first, active);
  visit(second, active & ~early);
}

void Walker::scan(const Tree::Node& leaf, uint32_t active) {
  const Metric& metric = search_.metric;
  const SearchLoops& loops = search_.loops();
  const size_t lanes = loops.lanes;

  // The active queries close ranks, to fill whole vectors. A spare lane has a limit that nothing meets.
  int members[kBatch];
  double limits[kBatch];
  size_t count = 0;
  // Those that are side by side already stay where they are.
  const int leader = lowestBit(active);
  const bool inPlace = leader % lanes == 0 && (active >> leader & ((active >> leader) + 1)) == 0;
  const double* queries = inPlace ? &batch_[leader] : closed_.data();
  for (; active != 0; active &= active - 1, count++) {
    members[count] = lowestBit(active);
    limits[count] = limits_[members[count]];
    for (size_t column = 0; !inPlace && column < metric.columns; column++) {
      closed_[column * kBatch + count] = batch_[column * kBatch + members[count]];
    }
  }
  for (; (count & (lanes - 1)) != 0; count++) limits[count] = -1;
  spent_ += (leaf.end - leaf.begin) * (metric.columns + 2.0) * count / lanes;

  for (size_t first = leaf.begin; first < leaf.end; first += kRowsAtOnce) {
    const size_t rowCount = std::min<size_t>(kRowsAtOnce, leaf.end - first);
    const int32_t* rows = &tree_.order[first];
    const double* cells[kRowsAtOnce];
    for (size_t row = 0; row < kRowsAtOnce; row++) cells[row] = search_.row(rows[std::min(row, rowCount - 1)]);
    for (size_t vector = 0; vector < count; vector += lanes) {
      double distances[kRowsAtOnce * kMostLanes];
      uint64_t reached = loops.reachRows(metric, queries + vector, limits + vector, cells, distances);
      for (reached &= lowBits(rowCount * kMostLanes); reached != 0; reached &= reached - 1) {
        const unsigned pair = lowestBit(reached);
        const size_t place = vector + pair % kMostLanes;
        if (offer(members[place], distances[pair], rows[pair / kMostLanes])) limits[place] = limits_[members[place]];
      }
    }
  }
}

}  // namespace counterweight
