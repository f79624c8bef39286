// Changes that follow from the levels of the whole image, and the check of their range.

bool allBetween(const uint8_t* floats, size_t bytes, float low, float high) {
  Bits between = splat32(~0u);
  size_t at = 0;
  for (; at + kVectorBytes <= bytes; at += kVectorBytes) {
    const Reals values = asReals(load(floats + at));
    between = between & atLeast(values, splat(low)) & atLeast(splat(high), values);
  }
  uint32_t lanes[kLanes], all = 1;
  store(lanes, between);
  for (const uint32_t lane : lanes) all &= lane;
  for (; at < bytes; at += sizeof(float)) {
    const float value = *reinterpret_cast<const float*>(floats + at);
    all &= value >= low && value <= high;
  }
  return all != 0;
}

struct Tally {
  double least = INFINITY;
  double most = 0;
  double sum = 0;

  void add(double low, double high, double total) {
    least = low < least ? low : least;
    most = high > most ? high : most;
    sum += total;
  }
};

// Each lane of three vectors keeps its channel. Returns the cells done.
size_t tallySteps(const uint8_t* cells, size_t count, int channels, Tally* tallies) {
  constexpr size_t kStep = 3 * kVectorBytes;
  const size_t whole = count - count % kStep;
  // 256 bytes cannot overflow a sum of 16 bits.
  for (size_t block = 0; block < whole; block += 256 * kStep) {
    const size_t end = block + 256 * kStep < whole ? block + 256 * kStep : whole;
    for (int first = 0; first < static_cast<int>(kStep); first += kVectorBytes) {
      Bits least = splat8(255), most = zeros(), evens = zeros(), odds = zeros();
      for (size_t at = block + first; at < end; at += kStep) {
        const Bits bytes = load(cells + at);
        least = lesser8(least, bytes);
        most = greater8(most, bytes);
        evens = add16(evens, bytes & splat32(0x00ff00ff));
        odds = add16(odds, (bytes >> 8) & splat32(0x00ff00ff));
      }
      uint8_t lows[kVectorBytes], highs[kVectorBytes];
      uint16_t sums[2][kVectorBytes / 2];
      store(lows, least);
      store(highs, most);
      store(sums[0], evens);
      store(sums[1], odds);
      for (int lane = 0, channel = first % channels; lane < kVectorBytes; lane++) {
        tallies[channel].add(lows[lane], highs[lane], sums[lane % 2][lane / 2]);
        if (++channel == channels) channel = 0;
      }
    }
  }
  return whole;
}

// Floats round as they are summed, so this keeps to the lanes and blocks of WASM.
size_t tallySteps(const float* cells, size_t count, int channels, Tally* tallies) {
  constexpr size_t kBlock = 256 * kStepCells;
  const size_t whole = count - count % kStepCells;
  for (size_t block = 0; block < whole; block += kBlock) {
    const size_t end = block + kBlock < whole ? block + kBlock : whole;
    Reals least[3], most[3], sums[3];
    for (int part = 0; part < 3; part++) {
      least[part] = splat(INFINITY);
      most[part] = sums[part] = splat(0);
    }
    for (size_t at = block; at < end; at += kStepCells) {
      for (int part = 0; part < 3; part++) {
        const Reals values = asReals(loadInEachHalf(cells + at + 4 * part));
        least[part] = lesser(values, least[part]);
        most[part] = greater(values, most[part]);
        sums[part] = sums[part] + values;
      }
    }
    for (int part = 0; part < 3; part++) {
      float lows[kLanes], highs[kLanes], totals[kLanes];
      store(lows, asBits(least[part]));
      store(highs, asBits(most[part]));
      store(totals, asBits(sums[part]));
      for (int lane = 0; lane < 4; lane++)
        tallies[(4 * part + lane) % channels].add(lows[lane], highs[lane], totals[lane]);
    }
  }
  return whole;
}

template <class Cell>
void tally(const Pass& cells, int channels, Tally* tallies) {
  const Cell* source = reinterpret_cast<const Cell*>(cells.source);
  const size_t count = cells.bytes / sizeof(Cell);
  for (size_t at = tallySteps(source, count, channels, tallies); at < count; at++) {
    tallies[at % channels].add(source[at], source[at], source[at]);
  }
}

template <class Cell>
void contrast(const Pass& cells, int channels, double factor) {
  Tally tallies[4];
  tally<Cell>(cells, channels, tallies);
  const auto mean = [&](int channel) {
    return tallies[channel % channels].sum * channels / static_cast<double>(cells.bytes / sizeof(Cell));
  };
  const double gray = 0.299 * mean(0) + 0.587 * mean(1) + 0.114 * mean(2);
  float lines[2 * kStepCells];
  for (int lane = 0; lane < kStepCells; lane++) {
    lines[lane] = static_cast<float>(factor);
    lines[kStepCells + lane] = static_cast<float>((1 - factor) * gray);
  }
  scale<Cell>(cells, lines);
}

template <class Cell>
void stretch(const Pass& cells, int channels) {
  Tally tallies[4];
  tally<Cell>(cells, channels, tallies);
  float lines[2 * kStepCells];
  for (int lane = 0; lane < kStepCells; lane++) {
    const Tally& own = tallies[lane % channels];
    const bool isFlat = !(own.most - own.least > 1e-6);
    const double gain = isFlat ? 1 : kWhite<Cell> / (own.most - own.least);
    lines[lane] = static_cast<float>(gain);
    lines[kStepCells + lane] = isFlat ? 0 : static_cast<float>(-own.least * gain);
  }
  scale<Cell>(cells, lines);
}

int levelOf(uint8_t cell) { return cell; }
int levelOf(float cell) {
  const float level = cell * 255 + 0.5f;
  return level > 0 && level < 256 ? static_cast<int>(level) : 0;
}

// Turns a histogram into the table that flattens it, by Pillow's rule.
template <class Cell>
void flatten(const uint32_t* counts, uint32_t pixels, Cell* table) {
  int highest = 255;
  while (highest > 0 && counts[highest] == 0) highest--;
  const uint32_t step = (pixels - counts[highest]) / 255;
  for (uint32_t level = 0, below = step / 2; level < 256; below += counts[level++]) {
    const uint32_t flat = step == 0 ? level : below / step;
    const Cell cell = static_cast<Cell>(flat < 255 ? flat : 255);
    table[level] = kIsFloat<Cell> ? static_cast<Cell>(cell / 255.0f) : cell;
  }
}

template <class Cell>
void equalize(const Pass& cells, int channels) {
  withChannels(channels, [&](auto constant) {
    constexpr int kChannels = decltype(constant)::value;
    const Cell* source = reinterpret_cast<const Cell*>(cells.source);
    Cell* target = reinterpret_cast<Cell*>(cells.target);
    const size_t count = cells.bytes / sizeof(Cell), whole = count - count % kStepCells;
    // A histogram for each of 12 lanes: in a flat area, neighbors would wait on one counter.
    uint32_t counts[kStepCells][256] = {};
    for (size_t at = 0; at < whole; at += kStepCells) {
      for (int lane = 0; lane < kStepCells; lane++) counts[lane][levelOf(source[at + lane])]++;
    }
    for (size_t at = whole; at < count; at++) counts[at - whole][levelOf(source[at])]++;
    for (int lane = kChannels; lane < kStepCells; lane++) {
      for (int level = 0; level < 256; level++) counts[lane % kChannels][level] += counts[lane][level];
    }
    Cell tables[kChannels][256];
    for (int channel = 0; channel < kChannels; channel++) {
      flatten(counts[channel], static_cast<uint32_t>(count / kChannels), tables[channel]);
    }
    for (size_t at = 0; at < whole; at += kStepCells) {
      for (int lane = 0; lane < kStepCells; lane++)
        target[at + lane] = tables[lane % kChannels][levelOf(source[at + lane])];
    }
    for (size_t at = whole; at < count; at++) target[at] = tables[at % kChannels][levelOf(source[at])];
  });
}
