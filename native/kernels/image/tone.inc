// Changes of each cell or pixel by itself.

// Bits after the point in a weight of 16 bits, and in a share that is split over two weights.
constexpr int kFraction = 13;
constexpr int kShareFraction = 21;

bool fitsFixed(float weight) { return fabsf(weight) < 3.99f; }
uint32_t fixed(float weight) { return static_cast<uint32_t>(lrintf(weight * (1 << kFraction))); }

// Sums each pair of 16-bit cells by its weights. `offset` includes the half that rounds.
Bits weighPairs(Bits pairs, Bits weights, Bits offset) {
  return shiftDown32(dot16(pairs, weights) + offset, kFraction);
}

void scaleBytes(const Pass& cells, float gain, float offset) {
  const Bits evens = splatPair(fixed(gain), 0);
  const Bits offsets = splat32(fixed(offset + 0.5f));
  const auto scaleWords = [=](Bits wide) {
    return narrow32(weighPairs(zipLow16(wide, zeros()), evens, offsets),
                    weighPairs(zipHigh16(wide, zeros()), evens, offsets));
  };
  mapVectors(cells, [=](Bits bytes) {
    return narrow16(scaleWords(zipLow8(bytes, zeros())), scaleWords(zipHigh8(bytes, zeros())));
  });
}

template <class Cell>
void scale(const Pass& cells, const float* lines) {
  const float* offsets = lines + kStepCells;
  const auto isFlat = [](const float* line) { return memcmp(line, line + 1, (kStepCells - 1) * sizeof(float)) == 0; };
  if (!kIsFloat<Cell> && isFlat(lines) && isFlat(offsets) && fitsFixed(lines[0])) {
    return scaleBytes(cells, lines[0], offsets[0]);
  }
  using Step = Stretch<Cell, 3>;
  Reals terms[6];
  for (int part = 0; part < 6; part++) terms[part] = asReals(loadInEachHalf(lines + 4 * part));
  inSteps<Step::kBytes, Step::kBytes + 16>(cells, cells.source, [=](const uint8_t* from, const uint8_t*, uint8_t* to) {
    const auto scaled = [&](int part) { return bound<Cell>(Step::part(from, part) * terms[part] + terms[3 + part]); };
    Step::put(to, {scaled(0), scaled(1), scaled(2)});
  });
}

void mixBytes(const Pass& cells, const uint8_t* other, float share) {
  const uint32_t whole = static_cast<uint32_t>(lrintf(share * (1 << kShareFraction)));
  const Bits shares = splatPair(whole & 127, whole >> 7);
  const auto part = [=](Bits pairs) {
    return shiftDown32(dot16(pairs, shares) + splat32(1 << (kShareFraction - 1)), kShareFraction);
  };
  const auto mixWords = [=](Bits from, Bits to) {
    const Bits gaps = subtract16(to, from);
    const Bits wide = shiftUp16(gaps, 7);
    return add16(from, narrow32(part(zipLow16(gaps, wide)), part(zipHigh16(gaps, wide))));
  };
  inSteps<kVectorBytes>(cells, other, [=](const uint8_t* first, const uint8_t* second, uint8_t* to) {
    const Bits a = load(first), b = load(second);
    store(to, narrow16(mixWords(zipLow8(a, zeros()), zipLow8(b, zeros())),
                       mixWords(zipHigh8(a, zeros()), zipHigh8(b, zeros()))));
  });
}

template <class Cell>
void mix(const Pass& cells, const uint8_t* other, float share) {
  if (!kIsFloat<Cell> && fabsf(share) < 1.99f) return mixBytes(cells, other, share);
  using Step = Stretch<Cell, 2>;
  inSteps<Step::kBytes, Step::kBytes + 16>(cells, other, [=](const uint8_t* first, const uint8_t* second, uint8_t* to) {
    const auto mixed = [&](int part) {
      const Reals values = lerp(Step::part(first, part), Step::part(second, part), splat(share));
      return share < 0 ? bound<Cell>(values) : values;
    };
    Step::put(to, {mixed(0), mixed(1)});
  });
}

// The order that turns four reds, four greens, four blues and four alphas into pixels.
template <int kChannels>
Bits interleaving() {
  if (kChannels == 3) return words(0x01080400, 0x06020905, 0x0b07030a, 0x80808080);
  return words(0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703);
}

// Four pixels in each half.
template <int kChannels>
void saturateBytes(const Pass& cells, float factor) {
  const auto fromEachPixel = [](uint32_t first, uint32_t step) {
    return words(first, first + step, first + 2 * step, first + 3 * step);
  };
  const Bits redsAndGreens = fromEachPixel(0x80018000, kChannels * 0x10001);
  const Bits blues = fromEachPixel(0x80808002, kChannels);
  const uint32_t own = fixed(factor), fromRed = fixed(0.299f * (1 - factor)), fromBlue = fixed(0.114f * (1 - factor));
  const Bits mostOfGray = splatPair(fromRed, fixed(1) - own - fromRed - fromBlue);
  const Bits restOfGray = splatPair(fromBlue, 0), ownFirst = splatPair(own, 0), ownSecond = splatPair(0, own);
  constexpr int kGap = 4 * kChannels;
  inSteps<kGap * kHalves, kVectorBytes>(cells, cells.source, [=](const uint8_t* from, const uint8_t*, uint8_t* to) {
    const Bits pixels = loadHalves(from, kGap);
    const Bits redGreen = swizzle(pixels, redsAndGreens), blue = swizzle(pixels, blues);
    const Bits gray = dot16(redGreen, mostOfGray) + splat32(1 << (kFraction - 1)) + dot16(blue, restOfGray);
    const Bits low = narrow32(weighPairs(redGreen, ownFirst, gray), weighPairs(redGreen, ownSecond, gray));
    const Bits high = narrow32(weighPairs(blue, ownFirst, gray), zeros());
    storeHalves(to, kGap, swizzle(narrow16(low, high), interleaving<kChannels>()));
  });
}

// One pixel in each half.
template <class Cell, int kChannels>
void saturateReals(const Pass& cells, float factor) {
  const Reals red = splat(0.299f * (1 - factor)), green = splat(0.587f * (1 - factor));
  const Reals blue = splat(0.114f * (1 - factor));
  constexpr int kGap = kChannels * sizeof(Cell);
  inSteps<kGap * kHalves, kVectorBytes>(cells, cells.source, [=](const uint8_t* from, const uint8_t*, uint8_t* to) {
    Bits pixel = loadHalves(from, kGap);
    if (!kIsFloat<Cell>) pixel = asBits(convert(zipLow16(zipLow8(pixel, zeros()), zeros())));
    const auto channel = [&](int index) { return asReals(swizzle(pixel, splat32(0x03020100 + index * 0x04040404))); };
    const Reals sum = (red * channel(0) + green * channel(1)) + (blue * channel(2) + splat(factor) * asReals(pixel));
    storeHalves(to, kGap,
                kIsFloat<Cell> ? asBits(bound<Cell>(sum)) : narrow16(narrow32(nearest(sum), zeros()), zeros()));
  });
}

template <class Cell>
void saturate(const Pass& cells, int channels, float factor) {
  if (!kIsFloat<Cell> && fitsFixed(factor)) return (channels == 3 ? saturateBytes<3> : saturateBytes<4>)(cells, factor);
  (channels == 3 ? saturateReals<Cell, 3> : saturateReals<Cell, 4>)(cells, factor);
}

template <class Cell>
void solarize(const Pass& cells, int level) {
  const Bits least = kIsFloat<Cell> ? asBits(splat((static_cast<float>(level) - 0.5f) / 255)) : splat8(level);
  mapVectors(cells, [=](Bits values) {
    if (!kIsFloat<Cell>) return values ^ atLeast8(values, least);
    return select(atLeast(asReals(values), asReals(least)), asBits(splat(1) - asReals(values)), values);
  });
}

template <class Cell>
void posterize(const Pass& cells, int bits) {
  const Bits kept = splat8(0xff00 >> bits);
  mapVectors(cells, [=](Bits values) {
    if (!kIsFloat<Cell>) return values & kept;
    return asBits(convert(nearest(asReals(values) * splat(255)) & kept) / splat(255));
  });
}

template <class Cell>
void copyAlpha(const Pass& cells) {
  const Bits alpha = kIsFloat<Cell> ? words(0, 0, 0, ~0u) : splat32(0xff000000);
  inSteps<kVectorBytes>(cells, cells.target, [=](const uint8_t* from, const uint8_t* colors, uint8_t* to) {
    store(to, select(alpha, load(from), load(colors)));
  });
}
