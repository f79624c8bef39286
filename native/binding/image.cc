#include "kernels/image.h"

#include <stdexcept>

#include "binding/arguments.h"

namespace counterweight {
namespace {

// Four planes of the largest image, twice over, and some to spare.
constexpr double kMostScratch = 2e10;

Bytes<const uint8_t> inputBytes(Arguments& arguments, const char* name) {
  Bytes<const uint8_t> bytes = {};
  if (arguments.skipNull()) return bytes;
  arguments.withNextType(name, [&](auto cell) {
    const auto array = arguments.input<decltype(cell)>(name);
    bytes = {reinterpret_cast<const uint8_t*>(array.data), array.length * sizeof cell};
  });
  return bytes;
}

Bytes<uint8_t> outputBytes(Arguments& arguments, const char* name, size_t images) {
  Bytes<uint8_t> bytes = {};
  if (arguments.skipNull()) return bytes;
  arguments.withNextType(name, [&](auto cell) {
    const auto array = arguments.output<decltype(cell)>(name);
    arguments.require(images > 0 ? array.length % images == 0 : array.length == 0, "a result must hold whole images");
    bytes = {reinterpret_cast<uint8_t*>(array.data), array.length * sizeof cell};
  });
  return bytes;
}

// paintImages(machine, calls, ends, scratchBytes, resultData, resultMasks, constants, data, masks) gives 1, or 0 if a
// check of floats failed. Either masks may be null.
double paintImages(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const View<const double> calls = arguments.input<double>("calls");
  const View<const int32_t> given = arguments.input<int32_t>("ends");
  const std::vector<size_t> ends(given.data, given.data + given.length);
  arguments.require(std::is_sorted(ends.begin(), ends.end()) && (ends.empty() || ends.back() <= calls.length),
                    "ends must ascend within calls");
  const ImageProgram program = {
      calls.data,
      ends.data(),
      ends.size(),
      arguments.whole("scratchBytes", 0, static_cast<size_t>(std::min<double>(kMostScratch, SIZE_MAX / 2))),
      {outputBytes(arguments, "resultData", ends.size()), outputBytes(arguments, "resultMasks", ends.size())},
      inputBytes(arguments, "constants"),
      {inputBytes(arguments, "data"), inputBytes(arguments, "masks")},
  };
  try {
    return runImageProgram(machine, program);
  } catch (const std::out_of_range& error) {
    arguments.require(false, error.what());
    return 0;
  }
}

}  // namespace

void exportImage(Napi::Object exports) { exportFunction(exports, "paintImages", paintImages); }

}  // namespace counterweight
