#include "kernels/walk.h"

#include "bits.h"

namespace counterweight {

Walker::Walker(const Search& search, const Tree& tree)
    : search_(search),
      tree_(tree),
      batch_(search.metric.columns * kBatch),
      vector_(search.metric.columns * kMostLanes) {
  std::fill_n(batch_.data(), search.metric.columns * kBatch, 0);
}

double Walker::walk(const int32_t* queries, size_t count, Goal goal, double budget) {
  const Lists& lists = search_.lists;
  queries_ = queries;
  goal_ = goal;
  budget_ = budget;
  spent_ = 0;
  for (size_t member = 0; member < count; member++) {
    const double* cells = search_.query(queries[member]);
    for (size_t column = 0; column < search_.metric.columns; column++) batch_[column * kBatch + member] = cells[column];
    lists.clear(queries[member]);
    limits_[member] = HUGE_VAL;
  }
  unfilled_ = static_cast<uint32_t>(lowBits(count));
  visit(0, unfilled_);
  for (size_t member = 0; member < count; member++) {
    if (goal == Goal::kLimit) {
      lists.clear(queries[member], limits_[member]);
    } else {
      lists.sort(queries[member]);
    }
  }
  return spent_;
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

  // The side that most queries lie on goes first. A query with no limit yet would accept anything it met there, so
  // it always starts on its own side.
  const double* cells = &batch_[node.column * kBatch];
  uint32_t onLeft = 0;
  for (uint32_t rest = active; rest != 0; rest &= rest - 1) {
    onLeft |= uint32_t{cells[lowestBit(rest)] < node.split} << lowestBit(rest);
  }
  const bool leftFirst = 2 * countBits(onLeft) >= countBits(active);
  const size_t first = leftFirst ? index + 1 : node.right;
  const size_t second = leftFirst ? node.right : index + 1;
  const uint32_t early = (leftFirst ? ~onLeft : onLeft) & active & unfilled_;
  if (early != 0) visit(second, early);
  visit(first, active);
  visit(second, active & ~early);
}

void Walker::scan(const Tree::Node& leaf, uint32_t active) {
  const Metric& metric = search_.metric;
  const Lists& lists = search_.lists;
  const SearchLoops& loops = search_.loops();
  const int lanes = loops.lanes;
  while (active != 0) {
    // The next few active queries share a vector. A spare lane has a limit that nothing meets.
    int members[kMostLanes];
    double limits[kMostLanes];
    for (int lane = 0; lane < lanes; lane++) {
      members[lane] = active != 0 ? lowestBit(active) : 0;
      limits[lane] = active != 0 ? limits_[members[lane]] : -1;
      active &= active - 1;
      for (size_t column = 0; column < metric.columns; column++) {
        vector_[column * lanes + lane] = batch_[column * kBatch + members[lane]];
      }
    }

    for (size_t first = leaf.begin; first < leaf.end; first += kRowsAtOnce) {
      const size_t count = std::min<size_t>(kRowsAtOnce, leaf.end - first);
      const int32_t* rows = &tree_.order[first];
      const double* cells[kRowsAtOnce];
      for (size_t row = 0; row < kRowsAtOnce; row++) cells[row] = search_.row(rows[std::min(row, count - 1)]);
      double distances[kRowsAtOnce * kMostLanes];
      uint64_t reached = loops.reachRows(metric, vector_.data(), limits, cells, distances);
      for (reached &= lowBits(count * kMostLanes); reached != 0; reached &= reached - 1) {
        const int pair = lowestBit(reached);
        const int lane = pair % kMostLanes;
        const int32_t row = rows[pair / kMostLanes];
        const int32_t query = queries_[members[lane]];
        if ((search_.self && row == query) || !lists.offer(query, distances[pair], row)) continue;
        limits_[members[lane]] = limits[lane] = lists.limit(query);
        unfilled_ &= ~(uint32_t{lists.isFull(query)} << members[lane]);
      }
    }
    spent_ += (leaf.end - leaf.begin + 4.0) * (metric.columns + 4);
  }
}

}  // namespace counterweight
