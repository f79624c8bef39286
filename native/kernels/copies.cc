#include "kernels/copies.h"

#include <cstring>

#include "bits.h"
#include "pages.h"

namespace counterweight {
namespace {

uint64_t mix(uint64_t word) {
  word = (word ^ word >> 32) * 0x9e3779b97f4a7c15;
  return word ^ word >> 29;
}

// A sum of independent terms, so that the multiplications overlap.
uint32_t hashRow(const double* row, size_t columns) {
  uint64_t sum = 0;
  for (size_t column = 0; column < columns; column++) {
    uint64_t bits;
    std::memcpy(&bits, row + column, sizeof bits);
    sum += mix(bits + column * 0xd1b54a32d192ed03);
  }
  return static_cast<uint32_t>(mix(sum) >> 32);
}

}  // namespace

Copies findCopies(const Search& search) {
  constexpr size_t kLookAhead = 8;
  const size_t count = search.rowCount;
  const size_t columns = search.metric.columns;
  const Scratch<uint32_t> hashes(count);
  search.machine.forRanges(count, 16, 2.0 * columns, [&](size_t begin, size_t end, int) {
    for (size_t row = begin; row < end; row++) hashes[row] = hashRow(search.row(row), columns);
  });

  // An open-addressed table of the latest needed copy of each distinct row, and how many came before it.
  size_t slots = 2;
  while (slots < 2 * count) slots *= 2;
  const Scratch<int32_t> latest(slots);
  std::fill_n(latest.data(), slots, -1);
  const Scratch<uint32_t> earlier(count);

  Copies copies;
  copies.needed.reserve(count);
  for (size_t row = 0; row < count; row++) {
    if (row + kLookAhead < count) prefetch(&latest[hashes[row + kLookAhead] & (slots - 1)]);
    const auto isCopyOf = [&](int32_t other) {
      return hashes[other] == hashes[row] && std::memcmp(search.row(other), search.row(row), columns * 8) == 0;
    };
    size_t slot = hashes[row] & (slots - 1);
    while (latest[slot] >= 0 && !isCopyOf(latest[slot])) slot = (slot + 1) & (slots - 1);
    earlier[row] = latest[slot] < 0 ? 0 : earlier[latest[slot]] + 1;
    if (earlier[row] > search.lists.k) {
      copies.surplus.push_back({static_cast<int32_t>(row), latest[slot]});
    } else {
      latest[slot] = static_cast<int32_t>(row);
      copies.needed.push_back(latest[slot]);
    }
  }
  return copies;
}

}  // namespace counterweight
