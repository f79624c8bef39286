#pragma once

#include "machine.h"

namespace counterweight {

template <class Byte>
struct Bytes {
  Byte* data;
  size_t length;
};

// The kernel calls that make some images, as src/backend/image-program.ts recorded them. Each call is a number that
// names the kernel, and then its arguments. An address is 2^40 times the number of a segment, plus an offset into it.
struct ImageProgram {
  const double* calls;
  const size_t* ends;  // Where the calls of each image end, in ascending order.
  size_t images;

  // The segments, in order. Each thread has a scratch of its own, and an image sees only its own share of the results.
  size_t scratchBytes;
  Bytes<uint8_t> results[2];
  Bytes<const uint8_t> constants;
  Bytes<const uint8_t> sources[2];
};

// Shares the images among threads. Returns false if a check of floats failed. Each call is checked just before it is
// made, and one that is malformed, or reaches outside its segments, throws std::out_of_range.
bool runImageProgram(const Machine& machine, const ImageProgram& program);

}  // namespace counterweight
