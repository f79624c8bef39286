// The loops of RowLoops, over one instruction set's vectors. See isa/loops.h.

bool allWithin(const double* cells, size_t count, double limit) {
  constexpr uint32_t kAllLanes = (1u << Doubles::kLanes) - 1;
  uint32_t within = kAllLanes;
  size_t at = 0;
  for (; at + Doubles::kLanes <= count; at += Doubles::kLanes) {
    const Doubles vector = Doubles::load(cells + at);
    within &= atMost(vector, Doubles::splat(limit)) & atMost(Doubles::splat(-limit), vector);
  }
  for (; at < count; at++) {
    if (!(cells[at] <= limit && cells[at] >= -limit)) return false;
  }
  return within == kAllLanes;
}

// Simple enough for the compiler to vectorize, at the width of this file's instruction set.
template <class Cell>
void blendCells(size_t columns, const Cell* __restrict seed, const Cell* __restrict neighbor, double step,
                Cell* __restrict blended) {
  for (size_t column = 0; column < columns; column++) {
    const Cell own = seed[column];
    const Cell cell = static_cast<Cell>(own + step * (static_cast<double>(neighbor[column]) - own));
    blended[column] = cell == cell ? cell : own;
  }
}

constexpr RowLoops kRowLoops = {allWithin, blendCells<double>, blendCells<float>};
