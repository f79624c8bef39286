// See TreeLoops in isa/loops.h. Every compiler turns this loop into its instruction set's vectors of bytes.

void passSplit(const uint8_t* __restrict ranks, uint8_t cut, uint8_t node, uint8_t left, uint8_t* __restrict reached,
               size_t rows) {
  for (size_t row = 0; row < rows; row++) {
    const uint8_t child = static_cast<uint8_t>(left + (ranks[row] > cut));
    reached[row] = reached[row] == node ? child : reached[row];
  }
}

constexpr TreeLoops kTreeLoops = {passSplit};
