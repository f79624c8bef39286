// The loops of RbfLoops, over one instruction set's vectors. See isa/loops.h.
//
// A lane is a query, and no sum crosses lanes, so every vector width gives the same bits. A tile of kRbfCenters centers
// by kRbfVectors vectors keeps eight sums in registers.

constexpr int kRbfCenters = 4;
constexpr int kRbfVectors = 2;
constexpr size_t kRbfPanel = kRbfVectors * Floats::kLanes;
constexpr size_t kRbfRun = 32;  // Terms summed in float32 before they join the float64 sum.

// 2 ^ power, to a relative error of 3e-7, and exactly 1 at 0. The floor of 2 ^ -60 keeps denormals, which are slow,
// away.
inline Floats twoToThe(Floats power) {
  const Floats bounded = greater(lesser(power, Floats::splat(0)), Floats::splat(-60));
  // Adding 1.5 * 2 ^ 23 rounds to a whole number in the low bits, and 127 is the bias of an exponent.
  const Floats rounder = Floats::splat(12583039.0f);
  const Floats rounded = bounded + rounder;
  const Floats rest = bounded - (rounded - rounder);
  Floats series = Floats::splat(0.0013264727f) * rest + Floats::splat(0.009671513f);
  series = series * rest + Floats::splat(0.055507336f);
  series = series * rest + Floats::splat(0.24022242f);
  series = series * rest + Floats::splat(0.693147004f);
  return (series * rest + Floats::splat(1)) * lowBitsAsExponent(rounded);
}

// Adds the base-2 logarithm of each pair's kernel to `powers`.
inline void tilePowers(const RbfSpace& space, const float* const* centers, const float* panel,
                       Floats (&powers)[kRbfCenters][kRbfVectors]) {
  const auto forColumn = [&](size_t column, auto update) {
    for (int center = 0; center < kRbfCenters; center++) {
      const Floats cell = Floats::splat(centers[center][column]);
      for (int vector = 0; vector < kRbfVectors; vector++) {
        const Floats queries = Floats::load(panel + column * kRbfPanel + vector * Floats::kLanes);
        powers[center][vector] = update(powers[center][vector], cell, queries);
      }
    }
  };
  const Floats mismatch = Floats::splat(space.mismatch);
  const size_t last = space.width - 1;
  for (size_t column = 0; column < space.numeric; column++) {
    forColumn(column, [](Floats sum, Floats a, Floats b) { return sum + a * b; });
  }
  forColumn(last, [](Floats sum, Floats a, Floats b) { return sum - (a + b); });
  for (size_t column = space.numeric; column < last; column++) {
    forColumn(column, [&](Floats sum, Floats a, Floats b) { return sum - whereDifferent(a, b, mismatch); });
  }
}

void addPanelSums(const RbfSpace& space, const float* centers, const float* coefficients, size_t count,
                  const float* panel, double* sums) {
  for (size_t start = 0; start < count; start += kRbfRun) {
    Floats run[kRbfVectors];
    for (Floats& sum : run) sum = Floats::splat(0);
    for (size_t first = start; first < start + kRbfRun && first < count; first += kRbfCenters) {
      // A short tile repeats its first center, with a coefficient of 0.
      const float* tile[kRbfCenters];
      for (int at = 0; at < kRbfCenters; at++)
        tile[at] = centers + (first + at < count ? first + at : first) * space.width;
      Floats powers[kRbfCenters][kRbfVectors] = {};
      tilePowers(space, tile, panel, powers);
      for (int at = 0; at < kRbfCenters; at++) {
        const Floats coefficient = Floats::splat(first + at < count ? coefficients[first + at] : 0);
        for (int vector = 0; vector < kRbfVectors; vector++) {
          run[vector] = run[vector] + coefficient * twoToThe(powers[at][vector]);
        }
      }
    }
    float lanes[kRbfPanel];
    for (int vector = 0; vector < kRbfVectors; vector++) run[vector].store(lanes + vector * Floats::kLanes);
    for (size_t lane = 0; lane < kRbfPanel; lane++) sums[lane] += lanes[lane];
  }
}

constexpr RbfLoops kRbfLoops = {kRbfPanel, addPanelSums};
