#pragma once

// Quickselect and quicksort over keys, each with a row that moves with it. No key is NaN.

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace counterweight {

// Moves the keys that satisfy `goesLeft` to the front, with no branch to mispredict, and returns where they end.
template <class Test>
size_t partition(double* keys, int32_t* rows, size_t begin, size_t end, Test goesLeft) {
  size_t boundary = begin;
  for (size_t at = begin; at < end; at++) {
    const double key = keys[at];
    const int32_t row = rows[at];
    keys[at] = keys[boundary];
    rows[at] = rows[boundary];
    keys[boundary] = key;
    rows[boundary] = row;
    boundary += goesLeft(key);
  }
  return boundary;
}

// Afterward no key before `target` is above keys[target], and none after it is below.
void selectAt(double* keys, int32_t* rows, size_t begin, size_t end, size_t target);

// Sorts by key, and equal keys by row. No two rows are the same.
void sortKeys(double* keys, int32_t* rows, size_t begin, size_t end);

}  // namespace counterweight
