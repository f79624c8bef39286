#include "kernels/tree.h"

#include <cmath>

#include "kernels/selection.h"

namespace counterweight {

Tree::Tree(const Search& search, Indices rows, size_t leafRows)
    : order(std::move(rows)),
      nodes(2 * divideUp(order.size(), leafRows) - 1),
      search_(search),
      leafRows_(leafRows),
      boxes_(2 * nodes.size() * search.metric.columns) {
  nodes[0] = {0, order.size(), 0, 0, 0};
  const size_t columns = search.metric.columns;
  const Machine& machine = search.machine;
  const Scratch<double> keys(order.size());
  const double levelCycles = 25.0 * order.size();

  // The top is divided a level at a time, until there are enough subtrees to share out.
  std::vector<size_t> top;
  std::vector<size_t> level = {0};
  while (level.size() < 4 * static_cast<size_t>(machine.threads) && 4 * level.size() < nodes.size()) {
    machine.forEach(level.size(), levelCycles,
                    [&](size_t task, int) { divide(level[task], keys.data(), Scratch<double>(columns).data()); });
    std::vector<size_t> below;
    for (const size_t index : level) below.insert(below.end(), {index + 1, nodes[index].right});
    top.insert(top.end(), level.begin(), level.end());
    level = std::move(below);
  }
  machine.forEach(level.size(), levelCycles * std::log2(nodes.size()) + 2.0 * order.size() * columns,
                  [&](size_t task, int) { build(level[task], keys.data(), Scratch<double>(columns).data()); });
  std::for_each(top.rbegin(), top.rend(), [&](size_t index) { enclose(index); });
}

// The column that adds most to the distances between a sample of the node's rows.
size_t Tree::widestColumn(const Node& node, double* spreads) const {
  const Metric& metric = search_.metric;
  const size_t half = (node.end - node.begin) / 2;
  const size_t pairs = std::min(half, std::clamp<size_t>(half / 4, metric.columns > 64 ? 4 : 16, 64));
  std::fill_n(spreads, metric.columns, 0);
  for (size_t pair = 0; pair < pairs; pair++) {
    const size_t at = node.begin + pair * (half / pairs);
    const double* a = search_.row(order[at]);
    const double* b = search_.row(order[at + half]);
    for (size_t column = 0; column < metric.numeric; column++) {
      spreads[column] += (a[column] - b[column]) * (a[column] - b[column]);
    }
    for (size_t column = metric.numeric; column < metric.columns; column++) {
      spreads[column] += (a[column] != b[column]) * metric.mismatch;
    }
  }
  return std::max_element(spreads, spreads + metric.columns) - spreads;
}

// Splits a node between its two children, unless it is a leaf. Every leaf but the last is full.
bool Tree::divide(size_t index, double* keys, double* spreads) {
  Node& node = nodes[index];
  const size_t leftLeaves = divideUp(node.end - node.begin, leafRows_) / 2;
  if (leftLeaves == 0) return false;
  const size_t middle = node.begin + leftLeaves * leafRows_;
  node.column = widestColumn(node, spreads);
  for (size_t at = node.begin; at < node.end; at++) keys[at] = search_.row(order[at])[node.column];
  selectAt(keys, order.data(), node.begin, node.end, middle);
  node.split = keys[middle];
  node.right = index + 2 * leftLeaves;
  nodes[index + 1] = {node.begin, middle, 0, 0, 0};
  nodes[node.right] = {middle, node.end, 0, 0, 0};
  return true;
}

void Tree::build(size_t index, double* keys, double* spreads) {
  if (divide(index, keys, spreads)) {
    build(index + 1, keys, spreads);
    build(nodes[index].right, keys, spreads);
  }
  enclose(index);
}

// Sets a node's box, from its rows or from its children's boxes.
void Tree::enclose(size_t index) {
  const Node& node = nodes[index];
  const size_t columns = search_.metric.columns;
  const auto widen = [&](const double* point) { search_.loops().widenBox(columns, point, low(index), high(index)); };
  std::fill_n(low(index), columns, HUGE_VAL);
  std::fill_n(high(index), columns, -HUGE_VAL);
  if (node.right == 0) {
    for (size_t at = node.begin; at < node.end; at++) {
      if (at + 4 < node.end) search_.prefetchRow(search_.row(order[at + 4]));
      widen(search_.row(order[at]));
    }
  } else {
    for (const double* corner : {low(index + 1), high(index + 1), low(node.right), high(node.right)}) widen(corner);
  }
}

Indices Tree::orderQueries(const Indices& queries) const {
  Indices homes(queries.size());
  search_.machine.forRanges(homes.size(), 16, 200, [&](size_t begin, size_t end, int) {
    for (size_t at = begin; at < end; at++) {
      const double* cells = search_.query(queries[at]);
      size_t index = 0;
      while (nodes[index].right != 0) {
        const size_t children[] = {nodes[index].right, index + 1};
        index = children[cells[nodes[index].column] < nodes[index].split];
      }
      homes[at] = static_cast<int32_t>(index);
    }
  });
  Indices next(nodes.size() + 1);
  for (const int32_t home : homes) next[home + 1]++;
  for (size_t index = 1; index < next.size(); index++) next[index] += next[index - 1];
  Indices sorted(homes.size());
  for (size_t at = 0; at < homes.size(); at++) sorted[next[homes[at]]++] = queries[at];
  return sorted;
}

}  // namespace counterweight
