#include "kernels/bins.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "pages.h"

namespace counterweight {
namespace {

constexpr uint64_t kSign = uint64_t{1} << 63;

// An integer that orders as the number does.
uint64_t keyOf(double cell) {
  if (cell != cell) return ~uint64_t{0};
  cell += 0.0;
  uint64_t bits;
  std::memcpy(&bits, &cell, sizeof bits);
  return bits ^ ((0 - (bits >> 63)) | kSign);
}

double cellOf(uint64_t key) {
  const uint64_t bits = key ^ (((key >> 63) - 1) | kSign);
  double cell;
  std::memcpy(&cell, &bits, sizeof cell);
  return cell;
}

// Sorts by the four bytes from bit `shift` up, lowest first.
void sortByHalf(uint64_t* keys, uint64_t* spare, size_t count, int shift) {
  uint32_t places[4][256] = {};
  for (size_t at = 0; at < count; at++) {
    const uint64_t half = keys[at] >> shift;
    places[0][half & 255]++;
    places[1][(half >> 8) & 255]++;
    places[2][(half >> 16) & 255]++;
    places[3][(half >> 24) & 255]++;
  }
  uint64_t* from = keys;
  for (int byte = 0; byte < 4; byte++, shift += 8) {
    uint32_t* place = places[byte];
    if (place[(from[0] >> shift) & 255] == count) continue;
    for (uint32_t digit = 0, start = 0; digit < 256; digit++) start += std::exchange(place[digit], start);
    for (size_t at = 0; at < count; at++) spare[place[(from[at] >> shift) & 255]++] = from[at];
    std::swap(from, spare);
  }
  if (from != keys) std::copy_n(from, count, keys);
}

// Below this many keys, comparing them costs less than counting their bytes.
constexpr size_t kFewKeys = 64;

// The high halves of the keys nearly always settle their order. The low halves are sorted only where they do not.
void radixSort(uint64_t* keys, uint64_t* spare, size_t count) {
  sortByHalf(keys, spare, count, 32);
  for (size_t at = 1; at < count; at++) {
    if (keys[at - 1] <= keys[at]) continue;
    size_t begin = at - 1;
    const uint64_t high = keys[begin] >> 32;
    while (begin > 0 && keys[begin - 1] >> 32 == high) begin--;
    while (at < count && keys[at] >> 32 == high) at++;
    if (at - begin < kFewKeys) {
      std::sort(keys + begin, keys + at);
    } else {
      sortByHalf(keys + begin, spare, at - begin, 0);
    }
  }
}

constexpr size_t kBlockRows = 256;

void binColumn(const Cells& x, size_t column, size_t begin, size_t end, const double* edges, bool categorical,
               uint8_t* bins) {
  searchColumn(x, column, begin, end, edges, kBins, [=](size_t row, double cell, size_t found) {
    const bool missing = cell != (categorical ? edges[found] : cell);
    bins[row * kGroup] = static_cast<uint8_t>(missing ? kMissingBin : found);
  });
}

}  // namespace

void sortColumns(const Machine& machine, const Cells& x, const int32_t* sample, size_t count, size_t first,
                 size_t columns, double* sorted) {
  machine.forEach(columns, 50.0 * count * columns, [&](size_t column, int) {
    const Scratch<uint64_t> keys(2 * count);
    for (size_t at = 0; at < count; at++) keys[at] = keyOf(x.data[sample[at] * x.columns + first + column]);
    radixSort(keys.data(), keys.data() + count, count);
    for (size_t at = 0; at < count; at++) sorted[column * count + at] = cellOf(keys[at]);
  });
}

void binRows(const Machine& machine, const Cells& x, const double* edges, const uint8_t* categorical, uint8_t* bins) {
  machine.forEach(divideUp(x.rows, kBlockRows), 20.0 * x.rows * x.columns, [&](size_t block, int) {
    const size_t begin = block * kBlockRows;
    for (size_t column = 0; column < x.columns; column++) {
      binColumn(x, column, begin, std::min(x.rows, begin + kBlockRows), edges + column * kBins,
                categorical[column] != 0, bins + column / kGroup * kGroup * x.rows + column % kGroup);
    }
  });
}

}  // namespace counterweight
