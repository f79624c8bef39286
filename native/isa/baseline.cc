// SSE2, which every x64 processor has, or plain arithmetic on any other architecture.

#include "isa/dispatch.h"

#ifdef COUNTERWEIGHT_X64
#include <emmintrin.h>
#else
#include <cstring>
#endif

namespace counterweight {
namespace {

constexpr const char* kName = "baseline";
constexpr int kTileVectors = 2;

#ifdef COUNTERWEIGHT_X64

struct Doubles {
  static constexpr int kLanes = 2;
  __m128d lanes;

  static Doubles load(const double* from) { return {_mm_loadu_pd(from)}; }
  static Doubles splat(double value) { return {_mm_set1_pd(value)}; }
  void store(double* to) const { _mm_storeu_pd(to, lanes); }
};

Doubles operator+(Doubles a, Doubles b) { return {_mm_add_pd(a.lanes, b.lanes)}; }
Doubles operator-(Doubles a, Doubles b) { return {_mm_sub_pd(a.lanes, b.lanes)}; }
Doubles operator*(Doubles a, Doubles b) { return {_mm_mul_pd(a.lanes, b.lanes)}; }
Doubles lesser(Doubles a, Doubles b) { return {_mm_min_pd(a.lanes, b.lanes)}; }
Doubles greater(Doubles a, Doubles b) { return {_mm_max_pd(a.lanes, b.lanes)}; }
Doubles whereDifferent(Doubles a, Doubles b, Doubles value) {
  return {_mm_and_pd(_mm_cmpneq_pd(a.lanes, b.lanes), value.lanes)};
}
uint32_t atMost(Doubles a, Doubles b) { return _mm_movemask_pd(_mm_cmple_pd(a.lanes, b.lanes)); }

struct Floats {
  static constexpr int kLanes = 4;
  __m128 lanes;

  static Floats load(const float* from) { return {_mm_loadu_ps(from)}; }
  static Floats splat(float value) { return {_mm_set1_ps(value)}; }
  void store(float* to) const { _mm_storeu_ps(to, lanes); }
};

Floats operator+(Floats a, Floats b) { return {_mm_add_ps(a.lanes, b.lanes)}; }
Floats operator-(Floats a, Floats b) { return {_mm_sub_ps(a.lanes, b.lanes)}; }
Floats operator*(Floats a, Floats b) { return {_mm_mul_ps(a.lanes, b.lanes)}; }
Floats lesser(Floats a, Floats b) { return {_mm_min_ps(a.lanes, b.lanes)}; }
Floats greater(Floats a, Floats b) { return {_mm_max_ps(a.lanes, b.lanes)}; }
Floats whereDifferent(Floats a, Floats b, Floats value) {
  return {_mm_and_ps(_mm_cmpneq_ps(a.lanes, b.lanes), value.lanes)};
}
Floats lowBitsAsExponent(Floats a) { return {_mm_castsi128_ps(_mm_slli_epi32(_mm_castps_si128(a.lanes), 23))}; }

struct Ints {
  static constexpr int kLanes = 4;
  __m128i lanes;

  static Ints load(const int32_t* from) { return {_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))}; }
  static Ints splat(int32_t value) { return {_mm_set1_epi32(value)}; }
  void store(int32_t* to) const { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), lanes); }
};

Ints operator-(Ints a, Ints b) { return {_mm_sub_epi32(a.lanes, b.lanes)}; }
Ints operator&(Ints a, Ints b) { return {_mm_and_si128(a.lanes, b.lanes)}; }
Ints greater(Ints a, Ints b) {
  const __m128i first = _mm_cmpgt_epi32(a.lanes, b.lanes);
  return {_mm_or_si128(_mm_and_si128(first, a.lanes), _mm_andnot_si128(first, b.lanes))};
}
Ints addPairProducts(Ints sum, Ints a, Ints b) { return {_mm_add_epi32(sum.lanes, _mm_madd_epi16(a.lanes, b.lanes))}; }
uint32_t negatives(Ints a) { return _mm_movemask_ps(_mm_castsi128_ps(a.lanes)); }

#else

struct Doubles {
  static constexpr int kLanes = 1;
  double lane;

  static Doubles load(const double* from) { return {*from}; }
  static Doubles splat(double value) { return {value}; }
  void store(double* to) const { *to = lane; }
};

Doubles operator+(Doubles a, Doubles b) { return {a.lane + b.lane}; }
Doubles operator-(Doubles a, Doubles b) { return {a.lane - b.lane}; }
Doubles operator*(Doubles a, Doubles b) { return {a.lane * b.lane}; }
Doubles lesser(Doubles a, Doubles b) { return a.lane < b.lane ? a : b; }
Doubles greater(Doubles a, Doubles b) { return a.lane > b.lane ? a : b; }
Doubles whereDifferent(Doubles a, Doubles b, Doubles value) { return {a.lane != b.lane ? value.lane : 0}; }
uint32_t atMost(Doubles a, Doubles b) { return a.lane <= b.lane; }

struct Floats {
  static constexpr int kLanes = 1;
  float lane;

  static Floats load(const float* from) { return {*from}; }
  static Floats splat(float value) { return {value}; }
  void store(float* to) const { *to = lane; }
};

Floats operator+(Floats a, Floats b) { return {a.lane + b.lane}; }
Floats operator-(Floats a, Floats b) { return {a.lane - b.lane}; }
Floats operator*(Floats a, Floats b) { return {a.lane * b.lane}; }
Floats lesser(Floats a, Floats b) { return {a.lane < b.lane ? a.lane : b.lane}; }
Floats greater(Floats a, Floats b) { return {a.lane > b.lane ? a.lane : b.lane}; }
Floats whereDifferent(Floats a, Floats b, Floats value) { return {a.lane != b.lane ? value.lane : 0}; }
Floats lowBitsAsExponent(Floats a) {
  uint32_t bits;
  std::memcpy(&bits, &a.lane, sizeof bits);
  bits <<= 23;
  std::memcpy(&a.lane, &bits, sizeof bits);
  return a;
}

// Unsigned, so that sums wrap as they do in a vector.
struct Ints {
  static constexpr int kLanes = 1;
  uint32_t lane;

  static Ints load(const int32_t* from) { return splat(*from); }
  static Ints splat(int32_t value) { return {static_cast<uint32_t>(value)}; }
  void store(int32_t* to) const { *to = static_cast<int32_t>(lane); }
};

Ints operator-(Ints a, Ints b) { return {a.lane - b.lane}; }
Ints operator&(Ints a, Ints b) { return {a.lane & b.lane}; }
Ints greater(Ints a, Ints b) { return static_cast<int32_t>(a.lane) > static_cast<int32_t>(b.lane) ? a : b; }
Ints addPairProducts(Ints sum, Ints a, Ints b) {
  const auto product = [&](int shift) {
    return static_cast<uint32_t>(static_cast<int16_t>(a.lane >> shift) * static_cast<int16_t>(b.lane >> shift));
  };
  return {sum.lane + product(0) + product(16)};
}
uint32_t negatives(Ints a) { return a.lane >> 31; }

#endif

#include "isa/all_loops.inc"

}  // namespace

extern const Loops kBaselineLoops = kAllLoops;

}  // namespace counterweight
