#pragma once

#include "kernels/search.h"
#include "pages.h"

namespace counterweight {

constexpr size_t kLeafRows = 16;

// A balanced k-d ordering of the rows, with a tight box around each node. The rows themselves do not move.
class Tree {
 public:
  // Nodes are in preorder, so a node's left child is the next one.
  struct Node {
    size_t begin;  // Its range of `order`.
    size_t end;
    size_t right;   // 0 in a leaf.
    size_t column;  // Rows on the left are at most `split` in this column, and rows on the right at least.
    double split;
  };

  Tree(const Search& search, Indices rows, size_t leafRows);

  // Some of the queries, sorted by the leaf that each falls in.
  Indices orderQueries(const Indices& queries) const;

  double* low(size_t node) const { return &boxes_[2 * node * search_.metric.columns]; }
  double* high(size_t node) const { return low(node) + search_.metric.columns; }

  Indices order;
  std::vector<Node> nodes;

 private:
  size_t widestColumn(const Node& node, double* spreads) const;
  bool divide(size_t index, double* keys, double* spreads);
  void build(size_t index, double* keys, double* spreads);
  void enclose(size_t index);

  const Search& search_;
  size_t leafRows_;
  Scratch<double> boxes_;
};

}  // namespace counterweight
