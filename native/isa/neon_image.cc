// The vectors of the pixel loops. kernels/image/all.inc describes them.

#include <arm_neon.h>
#include <math.h>
#include <string.h>

#include "kernels/image_loops.h"

namespace counterweight {
namespace {

constexpr int kHalves = 1;

struct Bits {
  uint8x16_t lanes;
};

struct Reals {
  float32x4_t lanes;
};

int16x8_t in16(Bits a) { return vreinterpretq_s16_u8(a.lanes); }
int32x4_t in32(Bits a) { return vreinterpretq_s32_u8(a.lanes); }
uint32x4_t unsigned32(Bits a) { return vreinterpretq_u32_u8(a.lanes); }
Bits from16(int16x8_t a) { return {vreinterpretq_u8_s16(a)}; }
Bits from32(int32x4_t a) { return {vreinterpretq_u8_s32(a)}; }
Bits fromUnsigned32(uint32x4_t a) { return {vreinterpretq_u8_u32(a)}; }

Bits load(const void* from) { return {vld1q_u8(static_cast<const uint8_t*>(from))}; }
Bits loadHalves(const uint8_t* from, ptrdiff_t) { return load(from); }
Bits loadInEachHalf(const void* from) { return load(from); }
Bits loadEights(const uint8_t* base, const int32_t* offsets) {
  return {vcombine_u8(vld1_u8(base + offsets[0]), vld1_u8(base + offsets[1]))};
}
void store(void* to, Bits a) { vst1q_u8(static_cast<uint8_t*>(to), a.lanes); }
void storeHalves(uint8_t* to, ptrdiff_t, Bits a) { store(to, a); }

Bits splat32(uint32_t value) { return fromUnsigned32(vdupq_n_u32(value)); }
Bits operator&(Bits a, Bits b) { return {vandq_u8(a.lanes, b.lanes)}; }
Bits operator|(Bits a, Bits b) { return {vorrq_u8(a.lanes, b.lanes)}; }
Bits operator^(Bits a, Bits b) { return {veorq_u8(a.lanes, b.lanes)}; }
Bits swizzle(Bits a, Bits order) { return {vqtbl1q_u8(a.lanes, order.lanes)}; }

Bits lesser8(Bits a, Bits b) { return {vminq_u8(a.lanes, b.lanes)}; }
Bits greater8(Bits a, Bits b) { return {vmaxq_u8(a.lanes, b.lanes)}; }
Bits atLeast8(Bits a, Bits b) { return {vcgeq_u8(a.lanes, b.lanes)}; }
Bits zipLow8(Bits a, Bits b) { return {vzip1q_u8(a.lanes, b.lanes)}; }
Bits zipHigh8(Bits a, Bits b) { return {vzip2q_u8(a.lanes, b.lanes)}; }

// Sums are unsigned, so that they wrap.
Bits add16(Bits a, Bits b) {
  return {vreinterpretq_u8_u16(vaddq_u16(vreinterpretq_u16_u8(a.lanes), vreinterpretq_u16_u8(b.lanes)))};
}
Bits subtract16(Bits a, Bits b) { return from16(vsubq_s16(in16(a), in16(b))); }
Bits multiplyFractions16(Bits a, Bits b) { return from16(vqrdmulhq_s16(in16(a), in16(b))); }
Bits shiftUp16(Bits a, int bits) { return from16(vshlq_s16(in16(a), vdupq_n_s16(static_cast<int16_t>(bits)))); }
Bits shiftDown16(Bits a, int bits) { return shiftUp16(a, -bits); }
Bits dot16(Bits a, Bits b) {
  return from32(vpaddq_s32(vmull_s16(vget_low_s16(in16(a)), vget_low_s16(in16(b))), vmull_high_s16(in16(a), in16(b))));
}
Bits narrow16(Bits a, Bits b) { return {vqmovun_high_s16(vqmovun_s16(in16(a)), in16(b))}; }
Bits zipLow16(Bits a, Bits b) { return from16(vzip1q_s16(in16(a), in16(b))); }
Bits zipHigh16(Bits a, Bits b) { return from16(vzip2q_s16(in16(a), in16(b))); }

Bits operator+(Bits a, Bits b) { return fromUnsigned32(vaddq_u32(unsigned32(a), unsigned32(b))); }
Bits operator-(Bits a, Bits b) { return fromUnsigned32(vsubq_u32(unsigned32(a), unsigned32(b))); }
Bits operator*(Bits a, Bits b) { return fromUnsigned32(vmulq_u32(unsigned32(a), unsigned32(b))); }
Bits operator<<(Bits a, int bits) { return fromUnsigned32(vshlq_u32(unsigned32(a), vdupq_n_s32(bits))); }
Bits operator>>(Bits a, int bits) { return a << -bits; }
Bits shiftDown32(Bits a, int bits) { return from32(vshlq_s32(in32(a), vdupq_n_s32(-bits))); }
Bits narrow32(Bits a, Bits b) { return from16(vqmovn_high_s32(vqmovn_s32(in32(a)), in32(b))); }
Bits zipLow32(Bits a, Bits b) { return from32(vzip1q_s32(in32(a), in32(b))); }
Bits zipHigh32(Bits a, Bits b) { return from32(vzip2q_s32(in32(a), in32(b))); }

Reals splat(float value) { return {vdupq_n_f32(value)}; }
Reals asReals(Bits a) { return {vreinterpretq_f32_u8(a.lanes)}; }
Bits asBits(Reals a) { return {vreinterpretq_u8_f32(a.lanes)}; }
Reals convert(Bits a) { return {vcvtq_f32_s32(in32(a))}; }
Reals operator+(Reals a, Reals b) { return {vaddq_f32(a.lanes, b.lanes)}; }
Reals operator-(Reals a, Reals b) { return {vsubq_f32(a.lanes, b.lanes)}; }
Reals operator*(Reals a, Reals b) { return {vmulq_f32(a.lanes, b.lanes)}; }
Reals operator/(Reals a, Reals b) { return {vdivq_f32(a.lanes, b.lanes)}; }
Reals lesser(Reals a, Reals b) { return {vbslq_f32(vcltq_f32(a.lanes, b.lanes), a.lanes, b.lanes)}; }
Reals greater(Reals a, Reals b) { return {vbslq_f32(vcgtq_f32(a.lanes, b.lanes), a.lanes, b.lanes)}; }
Reals roundDown(Reals a) { return {vrndmq_f32(a.lanes)}; }
Reals root(Reals a) { return {vsqrtq_f32(a.lanes)}; }
Bits atLeast(Reals a, Reals b) { return fromUnsigned32(vcgeq_f32(a.lanes, b.lanes)); }

#include "kernels/image/all.inc"

}  // namespace

const ImageLoops kNeonImageLoops = kImageLoops;

}  // namespace counterweight
