#ifdef COUNTERWEIGHT_EMULATE_AVX512
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#else
#include <immintrin.h>
#endif

#include "isa/loops.h"

namespace counterweight {
namespace {

constexpr const char* kName = "avx512";
constexpr int kTileVectors = 4;

struct Doubles {
  static constexpr int kLanes = 8;
  __m512d lanes;

  static Doubles load(const double* from) { return {_mm512_loadu_pd(from)}; }
  static Doubles splat(double value) { return {_mm512_set1_pd(value)}; }
  void store(double* to) const { _mm512_storeu_pd(to, lanes); }
};

Doubles operator+(Doubles a, Doubles b) { return {_mm512_add_pd(a.lanes, b.lanes)}; }
Doubles operator-(Doubles a, Doubles b) { return {_mm512_sub_pd(a.lanes, b.lanes)}; }
Doubles operator*(Doubles a, Doubles b) { return {_mm512_mul_pd(a.lanes, b.lanes)}; }
Doubles lesser(Doubles a, Doubles b) { return {_mm512_min_pd(a.lanes, b.lanes)}; }
Doubles greater(Doubles a, Doubles b) { return {_mm512_max_pd(a.lanes, b.lanes)}; }
Doubles whereDifferent(Doubles a, Doubles b, Doubles value) {
  return {_mm512_maskz_mov_pd(_mm512_cmp_pd_mask(a.lanes, b.lanes, _CMP_NEQ_UQ), value.lanes)};
}
uint32_t atMost(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a.lanes, b.lanes, _CMP_LE_OQ); }

struct Floats {
  static constexpr int kLanes = 16;
  __m512 lanes;

  static Floats load(const float* from) { return {_mm512_loadu_ps(from)}; }
  static Floats splat(float value) { return {_mm512_set1_ps(value)}; }
  void store(float* to) const { _mm512_storeu_ps(to, lanes); }
};

Floats operator+(Floats a, Floats b) { return {_mm512_add_ps(a.lanes, b.lanes)}; }
Floats operator-(Floats a, Floats b) { return {_mm512_sub_ps(a.lanes, b.lanes)}; }
Floats operator*(Floats a, Floats b) { return {_mm512_mul_ps(a.lanes, b.lanes)}; }
Floats lesser(Floats a, Floats b) { return {_mm512_min_ps(a.lanes, b.lanes)}; }
Floats greater(Floats a, Floats b) { return {_mm512_max_ps(a.lanes, b.lanes)}; }
Floats whereDifferent(Floats a, Floats b, Floats value) {
  return {_mm512_maskz_mov_ps(_mm512_cmp_ps_mask(a.lanes, b.lanes, _CMP_NEQ_UQ), value.lanes)};
}
Floats lowBitsAsExponent(Floats a) {
  return {_mm512_castsi512_ps(_mm512_slli_epi32(_mm512_castps_si512(a.lanes), 23))};
}

struct Ints {
  static constexpr int kLanes = 16;
  __m512i lanes;

  static Ints load(const int32_t* from) { return {_mm512_loadu_si512(from)}; }
  static Ints splat(int32_t value) { return {_mm512_set1_epi32(value)}; }
  void store(int32_t* to) const { _mm512_storeu_si512(to, lanes); }
};

Ints operator-(Ints a, Ints b) { return {_mm512_sub_epi32(a.lanes, b.lanes)}; }
Ints operator&(Ints a, Ints b) { return {_mm512_and_si512(a.lanes, b.lanes)}; }
Ints greater(Ints a, Ints b) { return {_mm512_max_epi32(a.lanes, b.lanes)}; }
Ints addPairProducts(Ints sum, Ints a, Ints b) {
#if defined(__GNUC__) && !defined(COUNTERWEIGHT_EMULATE_AVX512)
  // With the intrinsic, GCC copies the sums between registers and the stack in the filter's loop.
  __asm__("vpdpwssd %2, %1, %0" : "+v"(sum.lanes) : "v"(a.lanes), "v"(b.lanes));
  return sum;
#else
  return {_mm512_dpwssd_epi32(sum.lanes, a.lanes, b.lanes)};
#endif
}
uint32_t negatives(Ints a) { return _mm512_movepi32_mask(a.lanes); }

#include "isa/all_loops.inc"

}  // namespace

extern const Loops kAvx512Loops = kAllLoops;

}  // namespace counterweight
