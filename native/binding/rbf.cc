#include "kernels/rbf.h"

#include "binding/arguments.h"

namespace counterweight {
namespace {

// rbfSums(machine, width, numeric, mismatch, centers, coefficients, queries, sums)
void sumKernels(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const size_t width = arguments.whole("width", 1, INT32_MAX);
  const size_t numeric = arguments.whole("numeric", 0, width - 1);
  const float mismatch = static_cast<float>(arguments.number("mismatch", 0, 1e30));
  const View<const float> centers = arguments.input<float>("centers");
  const View<const float> coefficients = arguments.input<float>("coefficients");
  const View<const float> queries = arguments.input<float>("queries");
  const View<double> sums = arguments.output<double>("sums");
  arguments.require(centers.length % width == 0 && centers.length / width == coefficients.length,
                    "centers must have a row for each coefficient");
  arguments.require(queries.length % width == 0 && queries.length / width == sums.length,
                    "queries must have a row for each sum");
  rbfSums(machine, {width, numeric, mismatch}, centers.data, coefficients.data, coefficients.length, queries.data,
          sums.length, sums.data);
}

}  // namespace

void exportRbf(Napi::Object exports) { exportFunction(exports, "rbfSums", sumKernels); }

}  // namespace counterweight
