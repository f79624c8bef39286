#include <arm_neon.h>

#include "isa/loops.h"

namespace counterweight {
namespace {

constexpr const char* kName = "neon";
constexpr int kTileVectors = 2;

struct Doubles {
  static constexpr int kLanes = 2;
  float64x2_t lanes;

  static Doubles load(const double* from) { return {vld1q_f64(from)}; }
  static Doubles splat(double value) { return {vdupq_n_f64(value)}; }
  void store(double* to) const { vst1q_f64(to, lanes); }
};

Doubles operator+(Doubles a, Doubles b) { return {vaddq_f64(a.lanes, b.lanes)}; }
Doubles operator-(Doubles a, Doubles b) { return {vsubq_f64(a.lanes, b.lanes)}; }
Doubles operator*(Doubles a, Doubles b) { return {vmulq_f64(a.lanes, b.lanes)}; }
Doubles lesser(Doubles a, Doubles b) { return {vminq_f64(a.lanes, b.lanes)}; }
Doubles greater(Doubles a, Doubles b) { return {vmaxq_f64(a.lanes, b.lanes)}; }
Doubles whereDifferent(Doubles a, Doubles b, Doubles value) {
  return {vbslq_f64(vceqq_f64(a.lanes, b.lanes), vdupq_n_f64(0), value.lanes)};
}
uint32_t atMost(Doubles a, Doubles b) {
  const uint64_t bits[] = {1, 2};
  return static_cast<uint32_t>(vaddvq_u64(vandq_u64(vcleq_f64(a.lanes, b.lanes), vld1q_u64(bits))));
}

struct Floats {
  static constexpr int kLanes = 4;
  float32x4_t lanes;

  static Floats load(const float* from) { return {vld1q_f32(from)}; }
  static Floats splat(float value) { return {vdupq_n_f32(value)}; }
  void store(float* to) const { vst1q_f32(to, lanes); }
};

Floats operator+(Floats a, Floats b) { return {vaddq_f32(a.lanes, b.lanes)}; }
Floats operator-(Floats a, Floats b) { return {vsubq_f32(a.lanes, b.lanes)}; }
Floats operator*(Floats a, Floats b) { return {vmulq_f32(a.lanes, b.lanes)}; }
Floats lesser(Floats a, Floats b) { return {vminq_f32(a.lanes, b.lanes)}; }
Floats greater(Floats a, Floats b) { return {vmaxq_f32(a.lanes, b.lanes)}; }
Floats whereDifferent(Floats a, Floats b, Floats value) {
  return {vbslq_f32(vceqq_f32(a.lanes, b.lanes), vdupq_n_f32(0), value.lanes)};
}
Floats lowBitsAsExponent(Floats a) { return {vreinterpretq_f32_u32(vshlq_n_u32(vreinterpretq_u32_f32(a.lanes), 23))}; }

struct Ints {
  static constexpr int kLanes = 4;
  int32x4_t lanes;

  static Ints load(const int32_t* from) { return {vld1q_s32(from)}; }
  static Ints splat(int32_t value) { return {vdupq_n_s32(value)}; }
  void store(int32_t* to) const { vst1q_s32(to, lanes); }
};

Ints operator-(Ints a, Ints b) { return {vsubq_s32(a.lanes, b.lanes)}; }
Ints operator&(Ints a, Ints b) { return {vandq_s32(a.lanes, b.lanes)}; }
Ints greater(Ints a, Ints b) { return {vmaxq_s32(a.lanes, b.lanes)}; }
// NEON has no paired multiply. Splitting the pairs is shared by a whole tile, which leaves two instructions a sum.
Ints addPairProducts(Ints sum, Ints a, Ints b) {
  const int32x4_t first = vmlal_s16(sum.lanes, vmovn_s32(a.lanes), vmovn_s32(b.lanes));
  return {vmlal_s16(first, vshrn_n_s32(a.lanes, 16), vshrn_n_s32(b.lanes, 16))};
}
uint32_t negatives(Ints a) {
  const uint32_t bits[] = {1, 2, 4, 8};
  return vaddvq_u32(vandq_u32(vcltzq_s32(a.lanes), vld1q_u32(bits)));
}

#include "isa/all_loops.inc"

}  // namespace

extern const Loops kNeonLoops = kAllLoops;

}  // namespace counterweight
