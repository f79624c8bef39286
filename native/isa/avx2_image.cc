// The vectors of the pixel loops. kernels/image/all.inc describes them. Processors with AVX-512 run these too.

#include <immintrin.h>
#include <math.h>
#include <string.h>

#include "kernels/image_loops.h"

namespace counterweight {
namespace {

constexpr int kHalves = 2;

struct Bits {
  __m256i lanes;
};

struct Reals {
  __m256 lanes;
};

__m128i loadHalf(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }

Bits load(const void* from) { return {_mm256_loadu_si256(static_cast<const __m256i*>(from))}; }
Bits loadHalves(const uint8_t* from, ptrdiff_t gap) { return {_mm256_set_m128i(loadHalf(from + gap), loadHalf(from))}; }
Bits loadInEachHalf(const void* from) { return {_mm256_broadcastsi128_si256(loadHalf(from))}; }
Bits loadEights(const uint8_t* base, const int32_t* offsets) {
  const auto spread = [&](int index) {
    int64_t eight;
    memcpy(&eight, base + offsets[index], sizeof eight);
    return _mm256_set1_epi64x(eight);
  };
  const __m256i low = _mm256_blend_epi32(spread(0), spread(1), 0xcc);
  return {_mm256_blend_epi32(low, _mm256_blend_epi32(spread(4), spread(5), 0xcc), 0xf0)};
}
void store(void* to, Bits a) { _mm256_storeu_si256(static_cast<__m256i*>(to), a.lanes); }
void storeHalves(uint8_t* to, ptrdiff_t gap, Bits a) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(a.lanes));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to + gap), _mm256_extracti128_si256(a.lanes, 1));
}

Bits splat32(uint32_t value) { return {_mm256_set1_epi32(static_cast<int32_t>(value))}; }
Bits operator&(Bits a, Bits b) { return {_mm256_and_si256(a.lanes, b.lanes)}; }
Bits operator|(Bits a, Bits b) { return {_mm256_or_si256(a.lanes, b.lanes)}; }
Bits operator^(Bits a, Bits b) { return {_mm256_xor_si256(a.lanes, b.lanes)}; }
Bits swizzle(Bits a, Bits order) { return {_mm256_shuffle_epi8(a.lanes, order.lanes)}; }

Bits lesser8(Bits a, Bits b) { return {_mm256_min_epu8(a.lanes, b.lanes)}; }
Bits greater8(Bits a, Bits b) { return {_mm256_max_epu8(a.lanes, b.lanes)}; }
Bits atLeast8(Bits a, Bits b) { return {_mm256_cmpeq_epi8(greater8(a, b).lanes, a.lanes)}; }
Bits zipLow8(Bits a, Bits b) { return {_mm256_unpacklo_epi8(a.lanes, b.lanes)}; }
Bits zipHigh8(Bits a, Bits b) { return {_mm256_unpackhi_epi8(a.lanes, b.lanes)}; }

Bits add16(Bits a, Bits b) { return {_mm256_add_epi16(a.lanes, b.lanes)}; }
Bits subtract16(Bits a, Bits b) { return {_mm256_sub_epi16(a.lanes, b.lanes)}; }
Bits multiplyFractions16(Bits a, Bits b) { return {_mm256_mulhrs_epi16(a.lanes, b.lanes)}; }
Bits shiftUp16(Bits a, int bits) { return {_mm256_slli_epi16(a.lanes, bits)}; }
Bits shiftDown16(Bits a, int bits) { return {_mm256_srai_epi16(a.lanes, bits)}; }
Bits dot16(Bits a, Bits b) { return {_mm256_madd_epi16(a.lanes, b.lanes)}; }
Bits narrow16(Bits a, Bits b) { return {_mm256_packus_epi16(a.lanes, b.lanes)}; }
Bits zipLow16(Bits a, Bits b) { return {_mm256_unpacklo_epi16(a.lanes, b.lanes)}; }
Bits zipHigh16(Bits a, Bits b) { return {_mm256_unpackhi_epi16(a.lanes, b.lanes)}; }

Bits operator+(Bits a, Bits b) { return {_mm256_add_epi32(a.lanes, b.lanes)}; }
Bits operator-(Bits a, Bits b) { return {_mm256_sub_epi32(a.lanes, b.lanes)}; }
Bits operator*(Bits a, Bits b) { return {_mm256_mullo_epi32(a.lanes, b.lanes)}; }
Bits operator<<(Bits a, int bits) { return {_mm256_slli_epi32(a.lanes, bits)}; }
Bits operator>>(Bits a, int bits) { return {_mm256_srli_epi32(a.lanes, bits)}; }
Bits shiftDown32(Bits a, int bits) { return {_mm256_srai_epi32(a.lanes, bits)}; }
Bits narrow32(Bits a, Bits b) { return {_mm256_packs_epi32(a.lanes, b.lanes)}; }
Bits zipLow32(Bits a, Bits b) { return {_mm256_unpacklo_epi32(a.lanes, b.lanes)}; }
Bits zipHigh32(Bits a, Bits b) { return {_mm256_unpackhi_epi32(a.lanes, b.lanes)}; }

Reals splat(float value) { return {_mm256_set1_ps(value)}; }
Reals asReals(Bits a) { return {_mm256_castsi256_ps(a.lanes)}; }
Bits asBits(Reals a) { return {_mm256_castps_si256(a.lanes)}; }
Reals convert(Bits a) { return {_mm256_cvtepi32_ps(a.lanes)}; }
Reals operator+(Reals a, Reals b) { return {_mm256_add_ps(a.lanes, b.lanes)}; }
Reals operator-(Reals a, Reals b) { return {_mm256_sub_ps(a.lanes, b.lanes)}; }
Reals operator*(Reals a, Reals b) { return {_mm256_mul_ps(a.lanes, b.lanes)}; }
Reals operator/(Reals a, Reals b) { return {_mm256_div_ps(a.lanes, b.lanes)}; }
Reals lesser(Reals a, Reals b) { return {_mm256_min_ps(a.lanes, b.lanes)}; }
Reals greater(Reals a, Reals b) { return {_mm256_max_ps(a.lanes, b.lanes)}; }
Reals roundDown(Reals a) { return {_mm256_floor_ps(a.lanes)}; }
Reals root(Reals a) { return {_mm256_sqrt_ps(a.lanes)}; }
Bits atLeast(Reals a, Reals b) { return asBits({_mm256_cmp_ps(a.lanes, b.lanes, _CMP_GE_OQ)}); }

#include "kernels/image/all.inc"

}  // namespace

const ImageLoops kAvx2ImageLoops = kImageLoops;

}  // namespace counterweight
