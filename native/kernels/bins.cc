#include "kernels/bins.h"

#include <cstring>
#include <utility>
#include <vector>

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

// By bytes, lowest first. Returns whichever of the two arrays holds the result.
const uint64_t* radixSort(uint64_t* keys, uint64_t* spare, size_t count) {
  uint32_t places[8][256] = {};
  for (size_t at = 0; at < count; at++) {
    for (int byte = 0; byte < 8; byte++) places[byte][(keys[at] >> 8 * byte) & 255]++;
  }
  for (int byte = 0; byte < 8; byte++) {
    uint32_t* place = places[byte];
    if (place[(keys[0] >> 8 * byte) & 255] == count) continue;
    for (uint32_t digit = 0, start = 0; digit < 256; digit++) start += std::exchange(place[digit], start);
    for (size_t at = 0; at < count; at++) spare[place[(keys[at] >> 8 * byte) & 255]++] = keys[at];
    std::swap(keys, spare);
  }
  return keys;
}

// Searches for several rows at once, since each search is a chain of dependent loads.
constexpr size_t kSearches = 8;
constexpr size_t kBlockRows = 256;

void binColumn(const Cells& x, size_t column, size_t begin, size_t end, const double* edges, bool categorical,
               uint8_t* bins) {
  for (size_t first = begin; first < end; first += kSearches) {
    double cells[kSearches];
    size_t found[kSearches] = {};
    for (size_t lane = 0; lane < kSearches; lane++) {
      cells[lane] = x.data[std::min(first + lane, end - 1) * x.columns + column];
    }
    for (size_t step = kBins / 2; step > 0; step /= 2) {
      for (size_t lane = 0; lane < kSearches; lane++)
        found[lane] += step * (edges[found[lane] + step - 1] < cells[lane]);
    }
    for (size_t lane = 0; lane < std::min(kSearches, end - first); lane++) {
      const bool missing = cells[lane] != (categorical ? edges[found[lane]] : cells[lane]);
      bins[(first + lane) * kGroup] = static_cast<uint8_t>(missing ? kMissingBin : found[lane]);
    }
  }
}

}  // namespace

void sortColumns(const Machine& machine, const Cells& x, const int32_t* sample, size_t count, double* sorted) {
  machine.forEach(x.columns, 50.0 * count * x.columns, [&](size_t column, int) {
    std::vector<uint64_t> keys(2 * count);
    for (size_t at = 0; at < count; at++) keys[at] = keyOf(x.data[sample[at] * x.columns + column]);
    const uint64_t* result = radixSort(keys.data(), keys.data() + count, count);
    for (size_t at = 0; at < count; at++) sorted[column * count + at] = cellOf(result[at]);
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
