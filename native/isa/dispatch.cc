#include "isa/dispatch.h"

#if defined(COUNTERWEIGHT_X64) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace counterweight {

extern const Loops kAvx512Loops, kAvx2Loops, kNeonLoops, kBaselineLoops;

namespace {

#if defined(COUNTERWEIGHT_X64) && defined(_MSC_VER)

// Whether the system saves the given register states, and CPUID leaf 7 has the given bits in EBX and ECX.
bool hasFeatures(unsigned states, unsigned ebx, unsigned ecx) {
  int registers[4];
  __cpuid(registers, 0);
  if (registers[0] < 7) return false;
  __cpuid(registers, 1);
  const bool canAskSystem = (registers[2] >> 27 & 1) != 0;
  if (!canAskSystem || (_xgetbv(0) & states) != states) return false;
  __cpuidex(registers, 7, 0);
  return (registers[1] & ebx) == ebx && (registers[2] & ecx) == ecx;
}

// /arch:AVX2 also allows BMI1 and BMI2.
bool hasAvx2() { return hasFeatures(0x06, 1u << 3 | 1u << 5 | 1u << 8, 0); }
bool hasAvx512() { return hasFeatures(0xe6, 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31, 1u << 11); }

#elif defined(COUNTERWEIGHT_X64)

bool hasAvx2() { return __builtin_cpu_supports("avx2"); }

// The filter needs VNNI, so the first AVX-512 processors (Skylake) take the AVX2 path.
bool hasAvx512() {
#ifdef COUNTERWEIGHT_EMULATE_AVX512
  return true;
#else
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512vnni");
#endif
}

#endif

}  // namespace

std::vector<const Loops*> supportedLoops() {
  std::vector<const Loops*> supported;
#if defined(COUNTERWEIGHT_X64)
  if (hasAvx512()) supported.push_back(&kAvx512Loops);
  if (hasAvx2()) supported.push_back(&kAvx2Loops);
#elif defined(COUNTERWEIGHT_ARM64)
  supported.push_back(&kNeonLoops);
#endif
  supported.push_back(&kBaselineLoops);
  return supported;
}

}  // namespace counterweight
