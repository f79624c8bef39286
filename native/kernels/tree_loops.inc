// See TreeLoops in isa/loops.h.

void passSplit(const double* cells, double cut, double node, double left, double* nodes) {
  const Doubles cuts = Doubles::splat(cut);
  const Doubles here = Doubles::splat(node);
  const Doubles one = Doubles::splat(1);
  const Doubles toLeft = Doubles::splat(left - node);
  for (size_t row = 0; row < kSweepRows; row += Doubles::kLanes) {
    const Doubles cell = Doubles::load(cells + row);
    const Doubles reached = Doubles::load(nodes + row);
    const Doubles move = toLeft + whereDifferent(greater(cell, cuts), cuts, one);
    (reached + move - whereDifferent(reached, here, move)).store(nodes + row);
  }
}

constexpr TreeLoops kTreeLoops = {passSplit};
