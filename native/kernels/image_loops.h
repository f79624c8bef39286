#pragma once

// The twins of assembly/kernels/image, which describes each kernel. They give the same bytes. Unlike those, they touch
// nothing outside an image, since they read the caller's array and write the result itself.

#include <cstddef>
#include <cstdint>

namespace counterweight {

// Lines and other working memory have this many spare bytes at their end, so that loops may run in whole vectors.
constexpr size_t kOverrun = 192;

// Cells in a step of `scale`: a whole number of pixels of 1, 3 or 4 channels.
constexpr int kStepCells = 12;

// As src/backend/image.ts lists them.
enum Border { kConstant, kEdge, kReflect };
enum Sampling { kBytes, kFloats, kNearest };

struct Area {
  int height;
  int width;
  int pixelBytes;  // 1, 2, 3, 4, 12 or 16.
};

// The cells that a kernel reads, and where it writes as many.
struct Pass {
  const uint8_t* source;
  uint8_t* target;
  size_t bytes;
};

struct Warp {
  const uint8_t* image;  // Inside a frame: one pixel before each row and column, and two after.
  Area area;
  uint8_t* target;
  int height;
  int width;
  const float* matrix;
  const float* field;  // Or null.
  int fieldRows;       // The pairs of lines that it has room for, 4 at least.
  Sampling sampling;
  Border border;
  uint8_t* lines;  // Six of `lineBytes`, each with room for a row of the target, and for a float for each pixel.
  size_t lineBytes;
};

struct Blur {
  Pass cells;
  Area area;
  int channels;
  const float* taps;
  int radius;
  uint8_t* lines;  // 2 × radius + 3 of `lineBytes`, each with room for a widened row and `radius` pixels either side.
  size_t lineBytes;
};

constexpr int kLargestRadius = 127;

// For one type of cell.
struct CellLoops {
  void (*blur)(const Blur&);
  void (*addNoise)(const Pass&, const uint8_t* state, float sigma);
  void (*scale)(const Pass&, const float* lines);
  void (*mix)(const Pass&, const uint8_t* other, float share);
  void (*saturate)(const Pass&, int channels, float factor);
  void (*contrast)(const Pass&, int channels, double factor);
  void (*stretch)(const Pass&, int channels);
  void (*equalize)(const Pass&, int channels);
  void (*solarize)(const Pass&, int level);
  void (*posterize)(const Pass&, int bits);
  void (*copyAlpha)(const Pass&);
};

struct ImageLoops {
  void (*gather)(const uint8_t* source, ptrdiff_t stepX, ptrdiff_t stepY, uint8_t* target, ptrdiff_t stride, Area);
  void (*warp)(const Warp&);
  bool (*allBetween)(const uint8_t* floats, size_t bytes, float low, float high);
  CellLoops bytes;
  CellLoops floats;
};

extern const ImageLoops kAvx2ImageLoops;
extern const ImageLoops kNeonImageLoops;

}  // namespace counterweight
