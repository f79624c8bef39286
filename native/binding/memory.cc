#include <cfloat>

#include "binding/arguments.h"
#include "kernels/cells.h"
#include "pages.h"

namespace counterweight {
namespace {

// adviseHugePages(array)
void advise(Arguments& arguments) {
  arguments.withNextType("array", [&](auto cell) {
    const auto array = arguments.output<decltype(cell)>("array");
    adviseHugePages(array.data, array.length * sizeof cell);
  });
}

// allWithin(machine, limit, cells) gives 1 or 0.
double within(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const double limit = arguments.number("limit", 0, DBL_MAX);
  const auto test = [&](auto cells) { return allWithin(machine, cells.data, cells.length, limit); };
  const bool isFloat32 = arguments.nextType("cells") == napi_float32_array;
  return isFloat32 ? test(arguments.input<float>("cells")) : test(arguments.input<double>("cells"));
}

}  // namespace

void exportMemory(Napi::Object exports) {
  exportFunction(exports, "adviseHugePages", advise);
  exportFunction(exports, "allWithin", within);
}

}  // namespace counterweight
