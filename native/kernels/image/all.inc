// Included by isa/avx2_image.cc and isa/neon_image.cc, inside an unnamed namespace, under the rule of isa/loops.h.
//
// A vector is kHalves halves of 16 bytes, and no operation crosses from one half to another. So each half does just
// what one step of the WASM kernel does. The includer defines:
//
//   Bits   integers. A name ends in the width of its lanes, and operators take lanes of 32 bits. `>>` shifts in zeros,
//          and shiftDown the sign. Narrowing saturates. A swizzle gives 0 for an index with its top bit set.
//   Reals  float32. `lesser` and `greater` give their second argument where either is NaN.
//   loadHalves, storeHalves  with halves `gap` bytes apart. The later half is stored last.
//   loadEights  for each half, the 8 bytes at each of the first two of its four offsets.

#include "kernels/image/lanes.inc"
// The rest build on that.
#include "kernels/image/blur.inc"
#include "kernels/image/gather.inc"
#include "kernels/image/noise.inc"
#include "kernels/image/tone.inc"
#include "kernels/image/warp.inc"
// This builds on tone.inc.
#include "kernels/image/levels.inc"

template <class Cell>
constexpr CellLoops kCellLoops = {
    blur<Cell>,    addNoise<Cell>, scale<Cell>,    mix<Cell>,       saturate<Cell>,  contrast<Cell>,
    stretch<Cell>, equalize<Cell>, solarize<Cell>, posterize<Cell>, copyAlpha<Cell>,
};

constexpr ImageLoops kImageLoops = {gather, warp, allBetween, kCellLoops<uint8_t>, kCellLoops<float>};
