#include "kernels/synthesis.h"

#include "binding/arguments.h"
#include "kernels/cells.h"

namespace counterweight {
namespace {

constexpr double kLargestStep = 1e6;

bool allBetween(const View<const int32_t>& indices, int32_t lowest, size_t end) {
  const int32_t highest = static_cast<int32_t>(std::min<size_t>(end, INT32_MAX)) - 1;
  int between = 1;
  for (size_t at = 0; at < indices.length; at++)
    between &= (indices.data[at] >= lowest) & (indices.data[at] <= highest);
  return between != 0;
}

// synthesize(machine, columns, seeds, neighbors, steps, source, output)
void synthesizeRows(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const size_t columns = arguments.whole("columns", 1, INT32_MAX);
  const View<const int32_t> seeds = arguments.input<int32_t>("seeds");
  const View<const int32_t> neighbors = arguments.input<int32_t>("neighbors");
  const View<const double> steps = arguments.input<double>("steps");
  arguments.withNextType("source", [&](auto cell) {
    using Cell = decltype(cell);
    const View<const Cell> source = arguments.input<Cell>("source");
    const View<Cell> output = arguments.output<Cell>("output");
    const size_t count = seeds.length;
    arguments.require(source.length % columns == 0, "source must hold whole rows");
    arguments.require(neighbors.length == count && steps.length == count,
                      "seeds, neighbors and steps differ in length");
    arguments.require(output.length % columns == 0 && output.length / columns == count,
                      "output must have a row for each seed");
    arguments.require(allBetween(seeds, 0, source.length / columns), "a seed is not a row of source");
    arguments.require(allBetween(neighbors, -1, source.length / columns), "a neighbor is not a row of source, or -1");
    arguments.require(allWithin(machine, steps.data, count, kLargestStep), "a step is NaN or too large");
    synthesize(machine, source.data, columns, {seeds.data, neighbors.data, steps.data, count}, output.data);
  });
}

}  // namespace

void exportSynthesis(Napi::Object exports) { exportFunction(exports, "synthesize", synthesizeRows); }

}  // namespace counterweight
