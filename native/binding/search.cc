#include "kernels/search.h"

#include <cmath>

#include "binding/arguments.h"
#include "kernels/cells.h"

namespace counterweight {
namespace {

// With these, a squared distance stays below the largest float64.
constexpr double kLargestCell = 1e150;
constexpr double kLargestMismatch = 4e300;
constexpr size_t kMostColumns = 10'000'000;

constexpr size_t kMostRows = INT32_MAX - 1;

// search(machine, columns, numeric, mismatch, k, reach, strategy, rows, queries or null, indices, distances)
void search(Arguments& arguments) {
  const Machine machine = arguments.machine();
  const size_t columns = arguments.whole("columns", 1, kMostColumns);
  const size_t numeric = arguments.whole("numeric", 0, columns);
  const double mismatch = arguments.number("mismatch", 0, kLargestMismatch);
  const size_t k = arguments.whole("k", 1, kMostRows);
  const double reach = arguments.number("reach", 0, HUGE_VAL);
  const auto strategy = static_cast<Strategy>(arguments.whole("strategy", 0, 2));
  const View<const double> rows = arguments.input<double>("rows");
  const bool self = arguments.skipNull();
  const View<const double> queries = self ? rows : arguments.input<double>("queries");
  const View<int32_t> indices = arguments.output<int32_t>("indices");
  const View<double> distances = arguments.output<double>("distances");

  const auto countRows = [&](const View<const double>& cells) {
    arguments.require(cells.length % columns == 0, "rows and queries must hold whole rows");
    arguments.require(cells.length / columns <= kMostRows, "there are too many rows");
    arguments.require(allWithin(machine, cells.data, cells.length, kLargestCell), "a cell is NaN or too large");
    return cells.length / columns;
  };
  const size_t rowCount = countRows(rows);
  const size_t queryCount = self ? rowCount : countRows(queries);
  arguments.require(k + self <= rowCount, "k is more than the rows that a query may have");
  arguments.require(indices.length == queryCount * k && distances.length == queryCount * k,
                    "indices and distances must have k entries for each query");

  const Lists lists(k, indices.data, distances.data);
  findNeighbors(
      {machine, {columns, numeric, mismatch}, rows.data, rowCount, queries.data, queryCount, self, lists, reach},
      strategy);
}

}  // namespace

void exportSearch(Napi::Object exports) { exportFunction(exports, "search", search); }

}  // namespace counterweight
