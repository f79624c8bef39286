// Bytes are filtered in 16-bit lanes, in 64ths of a level, and floats as they are. Each row is widened once, into a
// ring.

int mirror(int index, int size) {
  if (index >= 0 && index < size) return index;
  const int period = size > 1 ? 2 * (size - 1) : 1;
  const int phase = (index < 0 ? -index : index) % period;
  return phase < period - phase ? phase : period - phase;
}

// Two lines at the same distance from the center, and their weight in every lane of a word.
struct Tap {
  const uint8_t* before;
  const uint8_t* after;
  uint32_t weight;
};

// The center is taken as a pair with itself, at half its weight. Integer weights are made to sum to exactly one.
template <class Cell>
void setWeights(const Blur& job, Tap* taps) {
  float outer = 0;
  uint32_t outerRounded = 0;
  for (int tap = job.radius; tap >= 0; tap--) {
    const float weight = tap == 0 ? job.taps[0] / 2 : job.taps[tap];
    outer += weight;
    const uint32_t rounded = tap == 0 ? 16384 : static_cast<uint32_t>(lrintf(outer * 32768));
    taps[tap].weight = ((rounded - outerRounded) & 0xffff) * 0x10001;
    if (kIsFloat<Cell>) memcpy(&taps[tap].weight, &weight, sizeof weight);
    outerRounded = rounded;
  }
}

// Calls put(at, sums) for each vector of a line. Four at a time hide the latency of their additions.
template <class Cell, class Put>
void filterLine(const Tap* taps, int radius, size_t bytes, Bits start, Put put) {
  for (size_t at = 0; at < bytes; at += 4 * kVectorBytes) {
    Bits first = start, second = start, third = start, fourth = start;
    for (int tap = 0; tap <= radius; tap++) {
      const Bits weight = splat32(taps[tap].weight);
      const auto add = [&](Bits sum, int part) {
        const Bits before = load(taps[tap].before + at + part * kVectorBytes);
        const Bits after = load(taps[tap].after + at + part * kVectorBytes);
        if (kIsFloat<Cell>) return asBits(asReals(sum) + (asReals(before) + asReals(after)) * asReals(weight));
        return add16(sum, multiplyFractions16(add16(before, after), weight));
      };
      first = add(first, 0);
      second = add(second, 1);
      third = add(third, 2);
      fourth = add(fourth, 3);
    }
    put(at, first);
    put(at + kVectorBytes, second);
    put(at + 2 * kVectorBytes, third);
    put(at + 3 * kVectorBytes, fourth);
  }
}

template <class Cell>
void widenRow(const uint8_t* row, size_t rowBytes, uint8_t* line) {
  if (kIsFloat<Cell>) return static_cast<void>(memcpy(line, row, rowBytes));
  size_t at = 0;
  for (; at + 8 * kHalves + 8 <= rowBytes; at += 8 * kHalves) {
    store(line + 2 * at, shiftUp16(zipLow8(loadHalves(row + at, 8), zeros()), 6));
  }
  for (; at < rowBytes; at++) reinterpret_cast<uint16_t*>(line)[at] = static_cast<uint16_t>(row[at] << 6);
}

template <class Cell>
void blur(const Blur& job) {
  const int height = job.area.height, width = job.area.width, radius = job.radius;
  const size_t rowBytes = static_cast<size_t>(width) * job.area.pixelBytes;
  const int step = job.channels * (kIsFloat<Cell> ? 4 : 2);
  const size_t wideBytes = static_cast<size_t>(width) * step;
  const int ringRows = 2 * radius + 1;
  const auto ring = [&](int y) { return job.lines + (y % ringRows) * job.lineBytes; };
  uint8_t* const spare = job.lines + ringRows * job.lineBytes;
  uint8_t* const line = spare + job.lineBytes + radius * step;

  Tap down[kLargestRadius + 1], across[kLargestRadius + 1];
  setWeights<Cell>(job, down);
  for (int tap = 0; tap <= radius; tap++) across[tap] = {line - tap * step, line + tap * step, down[tap].weight};

  for (int y = 0, widened = 0; y < height; y++) {
    for (; widened < height && widened <= y + radius; widened++) {
      widenRow<Cell>(job.cells.source + widened * rowBytes, rowBytes, ring(widened));
    }
    for (int tap = 0; tap <= radius; tap++) {
      down[tap].before = ring(mirror(y - tap, height));
      down[tap].after = ring(mirror(y + tap, height));
    }
    filterLine<Cell>(down, radius, wideBytes, zeros(), [=](size_t at, Bits sums) { store(line + at, sums); });
    for (int tap = 1; tap <= radius; tap++) {
      memcpy(line - tap * step, line + mirror(-tap, width) * step, step);
      memcpy(line + (width - 1 + tap) * step, line + mirror(width - 1 + tap, width) * step, step);
    }
    writeRow(job.cells.target + y * rowBytes, rowBytes, height - 1 - y, spare, [&](uint8_t* row) {
      const Bits start = kIsFloat<Cell> ? zeros() : splatPair(32, 32);
      filterLine<Cell>(across, radius, wideBytes, start, [=](size_t at, Bits sums) {
        if (kIsFloat<Cell>) return store(row + at, sums);
        storeHalves(row + at / 2, 8, narrow16(shiftDown16(sums, 6), zeros()));
      });
    });
  }
}
