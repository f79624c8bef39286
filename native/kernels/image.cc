#include "kernels/image.h"

#include <cfloat>
#include <cstring>
#include <stdexcept>

#include "isa/dispatch.h"
#include "kernels/image_loops.h"
#include "pages.h"

namespace counterweight {
namespace {

// As src/backend/image-program.ts lists them.
enum Kernel {
  kGather,
  kFill,
  kWarp,
  kBlur,
  kAddNoise,
  kScale,
  kMix,
  kSaturate,
  kContrast,
  kStretch,
  kEqualize,
  kSolarize,
  kPosterize,
  kCopyAlpha,
  kCopy,
  kCheck,
};

constexpr int kSegments = 6;
constexpr int kWritableSegments = 3;
constexpr int kOffsetBits = 40;

// As src/image/batch.ts limits images, which keeps offsets within one below 2³¹.
constexpr int kLongestSide = 32768;
constexpr int64_t kMostPixels = 100'000'000;

void require(bool condition, const char* message) {
  if (!condition) throw std::out_of_range(message);
}

const ImageLoops& imageLoopsOf(const Machine& machine) {
  require(std::strcmp(machine.loops.name, "baseline") != 0, "the baseline instruction set has no image loops");
#if defined(COUNTERWEIGHT_X64)
  return kAvx2ImageLoops;
#elif defined(COUNTERWEIGHT_ARM64)
  return kNeonImageLoops;
#else
  throw std::out_of_range("this processor has no image loops");
#endif
}

// Reads the arguments of one image's calls, each once, and trusts none.
class Reader {
 public:
  Reader(const double* next, const double* end, const Bytes<const uint8_t>* segments)
      : next_(next), end_(end), segments_(segments) {}

  bool isDone() const { return next_ == end_; }

  double number(double lowest = -FLT_MAX, double highest = FLT_MAX) {
    require(!isDone(), "a call lacks arguments");
    const double value = *next_++;
    require(value >= lowest && value <= highest, "an argument is out of range");
    return value;
  }

  float real() { return static_cast<float>(number()); }
  int whole(int lowest, int highest) { return static_cast<int>(number(lowest, highest)); }
  int step() { return whole(-INT32_MAX, INT32_MAX); }
  int64_t address() {
    return static_cast<int64_t>(number(0, static_cast<double>((int64_t{kSegments} << kOffsetBits) - 1)));
  }

  int channels() {
    const int count = whole(1, 4);
    require(count != 2, "an image has 1, 3 or 4 channels");
    return count;
  }

  // A height and a width. The caller sets the bytes of a pixel.
  Area size(int leastSide) {
    const Area area = {whole(leastSide, kLongestSide), whole(leastSide, kLongestSide), 0};
    require(int64_t{area.height} * area.width <= kMostPixels, "an image is too large");
    return area;
  }

  Area area(int leastSide) {
    Area area = size(leastSide);
    area.pixelBytes = whole(1, 16);
    require(area.pixelBytes <= 4 || area.pixelBytes == 12 || area.pixelBytes == 16, "no pixel has that many bytes");
    return area;
  }

  // The bytes from an address to the end of its segment, which are negative past it.
  int64_t roomAt(int64_t address) const {
    return static_cast<int64_t>(segments_[address >> kOffsetBits].length) - offsetOf(address);
  }

  // The place of an address, if the `bytes` from it and the `before` behind it are within its segment.
  const uint8_t* source(int64_t address, int64_t bytes, size_t alignment = 1, int64_t before = 0) const {
    require(before <= offsetOf(address) && bytes <= roomAt(address), "a call reaches outside its memory");
    const uint8_t* place = segments_[address >> kOffsetBits].data + offsetOf(address);
    require(reinterpret_cast<uintptr_t>(place) % alignment == 0, "floats are not aligned");
    return place;
  }

  uint8_t* target(int64_t address, int64_t bytes, size_t alignment = 1) const {
    require(address >> kOffsetBits < kWritableSegments, "a call writes to its input");
    return const_cast<uint8_t*>(source(address, bytes, alignment));
  }

  const float* floats(int64_t address, int64_t count) const {
    return reinterpret_cast<const float*>(source(address, count * sizeof(float), sizeof(float)));
  }

 private:
  static int64_t offsetOf(int64_t address) { return address & ((int64_t{1} << kOffsetBits) - 1); }

  const double* next_;
  const double* end_;
  const Bytes<const uint8_t>* segments_;
};

int64_t bytesOf(Area area) { return int64_t{area.height} * area.width * area.pixelBytes; }

// Working memory that grows as calls ask for more.
class Room {
 public:
  uint8_t* atLeast(size_t bytes) {
    if (bytes > length_) {
      bytes_ = Scratch<uint8_t>(bytes);
      length_ = bytes;
    }
    return bytes_.data();
  }

 private:
  Scratch<uint8_t> bytes_;
  size_t length_ = 0;
};

// Makes the calls of one thread.
class Painter {
 public:
  explicit Painter(const ImageLoops& loops) : loops_(loops) {}

  bool paint(const ImageProgram& program, size_t image) {
    const auto shareOf = [&](Bytes<uint8_t> result) {
      const size_t share = result.length / program.images;
      return Bytes<const uint8_t>{result.data + image * share, share};
    };
    const Bytes<const uint8_t> segments[kSegments] = {
        {scratch_.atLeast(program.scratchBytes), program.scratchBytes},
        shareOf(program.results[0]),
        shareOf(program.results[1]),
        program.constants,
        program.sources[0],
        program.sources[1],
    };
    Reader read(program.calls + (image > 0 ? program.ends[image - 1] : 0), program.calls + program.ends[image],
                segments);
    while (!read.isDone()) {
      const Kernel kernel = static_cast<Kernel>(read.whole(kGather, kCheck));
      if (kernel != kCheck) {
        call(kernel, read);
      } else if (!check(read)) {
        return false;
      }
    }
    return true;
  }

 private:
  void call(Kernel kernel, Reader& read) {
    switch (kernel) {
      case kGather:
        return gather(read);
      case kFill:
        return fill(read);
      case kWarp:
        return warp(read);
      case kBlur:
        return blur(read);
      case kCopy:
        return copy(read);
      default:
        return recolor(kernel, read);
    }
  }

  bool check(Reader& read) const {
    const int64_t source = read.address(), cells = read.whole(1, 4 * kMostPixels);
    const float low = read.real(), high = read.real();
    return loops_.allBetween(read.source(source, cells * sizeof(float), sizeof(float)), cells * sizeof(float), low,
                             high);
  }

  static void copy(Reader& read) {
    const int64_t source = read.address(), target = read.address(), bytes = read.whole(1, INT32_MAX);
    std::memmove(read.target(target, bytes), read.source(source, bytes), bytes);
  }

  static uint8_t* rectangle(const Reader& read, int64_t target, int64_t stride, Area area) {
    return read.target(target, (area.height - 1) * stride + area.width * area.pixelBytes);
  }

  void gather(Reader& read) const {
    const int64_t source = read.address(), stepX = read.step(), stepY = read.step();
    const int64_t target = read.address(), stride = read.whole(0, INT32_MAX);
    const Area area = read.area(0);
    if (bytesOf(area) == 0) return;
    const int64_t across = stepX * (area.width - 1), down = stepY * (area.height - 1);
    const int64_t after = std::max<int64_t>(across, 0) + std::max<int64_t>(down, 0);
    const uint8_t* from = read.source(source, after + area.pixelBytes, 1, after - across - down);
    loops_.gather(from, stepX, stepY, rectangle(read, target, stride, area), stride, area);
  }

  void fill(Reader& read) const {
    const int64_t pixel = read.address(), target = read.address(), stride = read.whole(0, INT32_MAX);
    const Area area = read.area(0);
    if (bytesOf(area) == 0) return;
    uint8_t* first = rectangle(read, target, stride, area);
    loops_.gather(read.source(pixel, area.pixelBytes), 0, 0, first, 0, {1, area.width, area.pixelBytes});
    if (area.height == 1) return;
    loops_.gather(first, area.pixelBytes, 0, first + stride, stride, {area.height - 1, area.width, area.pixelBytes});
  }

  // Copies an image into a frame of one color, one pixel before each row and column and two after.
  const uint8_t* frame(const uint8_t* source, Area area, const uint8_t* color) {
    const auto [height, width, pixelBytes] = area;
    const ptrdiff_t stride = (width + 3) * pixelBytes;
    uint8_t* framed = framed_.atLeast(stride * (height + 3) + kOverrun);
    uint8_t* image = framed + stride + pixelBytes;
    loops_.gather(color, 0, 0, framed, 0, {1, width + 4, pixelBytes});
    loops_.gather(color, 0, 0, image + width * pixelBytes, stride, {height, 3, pixelBytes});
    loops_.gather(framed, pixelBytes, 0, framed + (height + 1) * stride, stride, {2, width + 3, pixelBytes});
    loops_.gather(source, pixelBytes, width * pixelBytes, image, stride, area);
    return image;
  }

  void warp(Reader& read) {
    Warp job = {};
    const int64_t source = read.address();
    job.area = read.area(1);
    const int pixelBytes = job.area.pixelBytes;
    const int64_t target = read.address();
    const Area size = read.size(1);
    job.height = size.height;
    job.width = size.width;
    job.target = read.target(target, bytesOf({job.height, job.width, pixelBytes}));
    job.matrix = read.floats(read.address(), 9);
    if (const int64_t field = read.address(); field != 0) {
      const int64_t rows = (read.roomAt(field) - 20 * job.height - static_cast<int64_t>(kOverrun)) / (8 * job.width);
      require(rows >= 4, "a field is too short");
      job.field = read.floats(field, 0);
      job.fieldRows = static_cast<int>(std::min<int64_t>(rows, kLongestSide));
    }
    job.sampling = static_cast<Sampling>(read.whole(kBytes, kNearest));
    job.border = static_cast<Border>(read.whole(kConstant, kReflect));
    const bool fits = job.sampling == kBytes ? pixelBytes <= 4 && pixelBytes != 2 : pixelBytes % sizeof(float) == 0;
    require(fits || job.sampling == kNearest, "the sampling does not suit the pixels");
    job.image = frame(read.source(source, bytesOf(job.area)), job.area, read.source(read.address(), pixelBytes));
    job.lineBytes = roundUp(job.width * std::max(pixelBytes, 4) + kOverrun, 64);
    job.lines = lines_.atLeast(6 * job.lineBytes);
    loops_.warp(job);
  }

  void blur(Reader& read) {
    Blur job = {};
    const bool isFloat = read.whole(0, 1);
    const int64_t source = read.address(), target = read.address();
    job.area = read.size(1);
    job.channels = read.channels();
    job.area.pixelBytes = job.channels * (isFloat ? 4 : 1);
    const int64_t taps = read.address(), bytes = bytesOf(job.area);
    job.radius = read.whole(0, kLargestRadius);
    job.taps = read.floats(taps, job.radius + 1);
    job.cells = {read.source(source, bytes), read.target(target, bytes), static_cast<size_t>(bytes)};
    job.lineBytes = roundUp((job.area.width + 2 * job.radius) * job.channels * (isFloat ? 4 : 2) + kOverrun, 64);
    job.lines = lines_.atLeast((2 * job.radius + 3) * job.lineBytes);
    (isFloat ? loops_.floats : loops_.bytes).blur(job);
  }

  // The kernels whose arguments start with (float, source, target, cells).
  void recolor(Kernel kernel, Reader& read) const {
    const bool isFloat = read.whole(0, 1);
    const CellLoops& loops = isFloat ? loops_.floats : loops_.bytes;
    const size_t cell = isFloat ? sizeof(float) : 1;
    const int64_t source = read.address(), target = read.address(), bytes = read.whole(1, 4 * kMostPixels) * cell;
    const Pass cells = {read.source(source, bytes, cell), read.target(target, bytes, cell), static_cast<size_t>(bytes)};
    switch (kernel) {
      case kAddNoise: {
        const uint8_t* state = read.source(read.address(), 64);
        return loops.addNoise(cells, state, read.real());
      }
      case kScale:
        return loops.scale(cells, read.floats(read.address(), 2 * kStepCells));
      case kMix: {
        const uint8_t* other = read.source(read.address(), bytes);
        return loops.mix(cells, other, read.real());
      }
      case kSaturate: {
        const int channels = read.whole(3, 4);
        return loops.saturate(cells, channels, read.real());
      }
      case kContrast: {
        const int channels = read.channels();
        return loops.contrast(cells, channels, read.number());
      }
      case kStretch:
        return loops.stretch(cells, read.channels());
      case kEqualize:
        return loops.equalize(cells, read.channels());
      case kSolarize:
        return loops.solarize(cells, read.whole(0, 255));
      case kPosterize:
        return loops.posterize(cells, read.whole(0, 8));
      default:
        return loops.copyAlpha(cells);
    }
  }

  const ImageLoops& loops_;
  Room scratch_;
  Room framed_;
  Room lines_;
};

}  // namespace

bool runImageProgram(const Machine& machine, const ImageProgram& program) {
  const ImageLoops& loops = imageLoopsOf(machine);
  if (program.images == 0) return true;
  std::vector<std::unique_ptr<Painter>> painters(machine.threads);
  std::atomic<bool> passed = true;
  // About a cycle for each byte of the result, from a quarter of that for a copy to twice that for noise.
  const double cyclesEach = static_cast<double>(program.results[0].length / program.images) + 500;
  machine.forRanges(program.images, 1, cyclesEach, [&](size_t begin, size_t end, int thread) {
    if (!painters[thread]) painters[thread] = std::make_unique<Painter>(loops);
    for (size_t image = begin; image < end && passed; image++) {
      if (!painters[thread]->paint(program, image)) passed = false;
    }
  });
  return passed;
}

}  // namespace counterweight
