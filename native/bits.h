#pragma once

#include <cstddef>
#include <cstdint>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace counterweight {

// The position of the lowest set bit of a word that is not zero. Static, so each instruction set has its own copy.
static inline int lowestBit(uint64_t word) {
#ifdef _MSC_VER
  unsigned long position;
  _BitScanForward64(&position, word);
  return static_cast<int>(position);
#else
  return __builtin_ctzll(word);
#endif
}

// A word with its lowest `count` bits set, for a count from 1 to 64.
inline uint64_t lowBits(size_t count) { return ~uint64_t{0} >> (64 - count); }

inline void prefetch([[maybe_unused]] const void* address) {
#ifndef _MSC_VER
  __builtin_prefetch(address);
#endif
}

}  // namespace counterweight
