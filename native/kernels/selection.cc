#include "kernels/selection.h"

namespace counterweight {
namespace {

constexpr size_t kMostInserted = 8;

// The median of three keys drawn at random.
double drawPivot(const double* keys, size_t begin, size_t end, uint64_t& state) {
  const auto anyKey = [&] {
    state = state * 6364136223846793005 + 1442695040888963407;
    return keys[begin + ((state >> 32) * (end - begin) >> 32)];
  };
  const double a = anyKey(), b = anyKey(), c = anyKey();
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

void insertionSort(double* keys, int32_t* rows, size_t begin, size_t end) {
  for (size_t next = begin + 1; next < end; next++) {
    const double key = keys[next];
    const int32_t row = rows[next];
    size_t at = next;
    for (; at > begin && (key < keys[at - 1] || (key == keys[at - 1] && row < rows[at - 1])); at--) {
      keys[at] = keys[at - 1];
      rows[at] = rows[at - 1];
    }
    keys[at] = key;
    rows[at] = row;
  }
}

}  // namespace

void selectAt(double* keys, int32_t* rows, size_t begin, size_t end, size_t target) {
  uint64_t state = begin;
  while (end - begin > 1) {
    const double pivot = drawPivot(keys, begin, end, state);
    size_t boundary = partition(keys, rows, begin, end, [&](double key) { return key < pivot; });
    if (boundary == begin) {
      boundary = partition(keys, rows, begin, end, [&](double key) { return key <= pivot; });
      if (target < boundary) return;
    }
    (target < boundary ? end : begin) = boundary;
  }
}

void sortKeys(double* keys, int32_t* rows, size_t begin, size_t end) {
  uint64_t state = begin + end;
  while (end - begin > kMostInserted) {
    const double pivot = drawPivot(keys, begin, end, state);
    size_t boundary = partition(keys, rows, begin, end, [&](double key) { return key < pivot; });
    if (boundary > begin) {
      sortKeys(keys, rows, begin, boundary);
    } else {
      // The rows of the lowest key stand in for it while they are sorted.
      boundary = partition(keys, rows, begin, end, [&](double key) { return key <= pivot; });
      std::copy(rows + begin, rows + boundary, keys + begin);
      sortKeys(keys, rows, begin, boundary);
      std::fill(keys + begin, keys + boundary, pivot);
    }
    begin = boundary;
  }
  insertionSort(keys, rows, begin, end);
}

}  // namespace counterweight
