// Included by each instruction set's file, inside its unnamed namespace, after it has defined:
//
//   Doubles  a vector of float64: kLanes, load, splat, store, + - *, lesser, greater, whereDifferent, atMost
//   Floats   a vector of float32: kLanes, load, splat, store, + - *, lesser, greater, whereDifferent, lowBitsAsExponent
//   Ints     a vector of int32: kLanes, load, splat, store, - &, greater, addPairProducts, negatives
//   kTileVectors  vectors across a filter tile, so that kTileRows * kTileVectors sums stay in registers
//   kName

#include "kernels/rbf_loops.inc"
#include "kernels/row_loops.inc"
#include "kernels/search_loops.inc"
#include "kernels/tree_loops.inc"

constexpr Loops kAllLoops = {
    kName, kRbfLoops, kSearchLoops, kRowLoops, kTreeLoops,
};
