#include <immintrin.h>

#include "isa/loops.h"

namespace counterweight {
namespace {

constexpr const char* kName = "avx2";
constexpr int kTileVectors = 2;

struct Doubles {
  static constexpr int kLanes = 4;
  __m256d lanes;

  static Doubles load(const double* from) { return {_mm256_loadu_pd(from)}; }
  static Doubles splat(double value) { return {_mm256_set1_pd(value)}; }
  void store(double* to) const { _mm256_storeu_pd(to, lanes); }
};

Doubles operator+(Doubles a, Doubles b) { return {_mm256_add_pd(a.lanes, b.lanes)}; }
Doubles operator-(Doubles a, Doubles b) { return {_mm256_sub_pd(a.lanes, b.lanes)}; }
Doubles operator*(Doubles a, Doubles b) { return {_mm256_mul_pd(a.lanes, b.lanes)}; }
Doubles lesser(Doubles a, Doubles b) { return {_mm256_min_pd(a.lanes, b.lanes)}; }
Doubles greater(Doubles a, Doubles b) { return {_mm256_max_pd(a.lanes, b.lanes)}; }
Doubles whereDifferent(Doubles a, Doubles b, Doubles value) {
  return {_mm256_and_pd(_mm256_cmp_pd(a.lanes, b.lanes, _CMP_NEQ_UQ), value.lanes)};
}
uint32_t atMost(Doubles a, Doubles b) { return _mm256_movemask_pd(_mm256_cmp_pd(a.lanes, b.lanes, _CMP_LE_OQ)); }

struct Floats {
  static constexpr int kLanes = 8;
  __m256 lanes;

  static Floats load(const float* from) { return {_mm256_loadu_ps(from)}; }
  static Floats splat(float value) { return {_mm256_set1_ps(value)}; }
  void store(float* to) const { _mm256_storeu_ps(to, lanes); }
};

Floats operator+(Floats a, Floats b) { return {_mm256_add_ps(a.lanes, b.lanes)}; }
Floats operator-(Floats a, Floats b) { return {_mm256_sub_ps(a.lanes, b.lanes)}; }
Floats operator*(Floats a, Floats b) { return {_mm256_mul_ps(a.lanes, b.lanes)}; }
Floats lesser(Floats a, Floats b) { return {_mm256_min_ps(a.lanes, b.lanes)}; }
Floats greater(Floats a, Floats b) { return {_mm256_max_ps(a.lanes, b.lanes)}; }
Floats whereDifferent(Floats a, Floats b, Floats value) {
  return {_mm256_and_ps(_mm256_cmp_ps(a.lanes, b.lanes, _CMP_NEQ_UQ), value.lanes)};
}
Floats lowBitsAsExponent(Floats a) {
  return {_mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(a.lanes), 23))};
}

struct Ints {
  static constexpr int kLanes = 8;
  __m256i lanes;

  static Ints load(const int32_t* from) { return {_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from))}; }
  static Ints splat(int32_t value) { return {_mm256_set1_epi32(value)}; }
  void store(int32_t* to) const { _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), lanes); }
};

Ints operator-(Ints a, Ints b) { return {_mm256_sub_epi32(a.lanes, b.lanes)}; }
Ints operator&(Ints a, Ints b) { return {_mm256_and_si256(a.lanes, b.lanes)}; }
Ints greater(Ints a, Ints b) { return {_mm256_max_epi32(a.lanes, b.lanes)}; }
Ints addPairProducts(Ints sum, Ints a, Ints b) {
  const __m256i products = _mm256_madd_epi16(a.lanes, b.lanes);
#ifdef __GNUC__
  // Adding in place, by name, stops GCC from copying the sums between registers and the stack in the filter's loop.
  __asm__("vpaddd %1, %0, %0" : "+x"(sum.lanes) : "x"(products));
  return sum;
#else
  return {_mm256_add_epi32(sum.lanes, products)};
#endif
}
uint32_t negatives(Ints a) { return _mm256_movemask_ps(_mm256_castsi256_ps(a.lanes)); }

#include "isa/all_loops.inc"

}  // namespace

extern const Loops kAvx2Loops = kAllLoops;

}  // namespace counterweight
