// Cells of either type, uint8_t or float, as vectors.

constexpr int kVectorBytes = 16 * kHalves;
constexpr int kLanes = 4 * kHalves;

template <class Cell>
constexpr bool kIsFloat = sizeof(Cell) == 4;

template <class Cell>
constexpr float kWhite = kIsFloat<Cell> ? 1 : 255;

Bits zeros() { return splat32(0); }
Bits splat8(int value) { return splat32((value & 0xffu) * 0x01010101u); }
Bits splatPair(uint32_t first, uint32_t second) { return splat32((first & 0xffff) | (second << 16)); }
Bits select(Bits where, Bits chosen, Bits other) { return other ^ (where & (chosen ^ other)); }

// The same four words in each half.
Bits words(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  const uint32_t all[] = {a, b, c, d};
  return loadInEachHalf(all);
}

// To the nearest integer, below 2²².
Bits nearest(Reals values) { return asBits(values + splat(12582912)) - asBits(splat(12582912)); }

// A NaN becomes `low`.
Reals clamp(Reals values, Reals low, Reals high) { return lesser(greater(values, low), high); }

Reals lerp(Reals from, Reals to, Reals share) { return from + share * (to - from); }

// Keeps floats between black and white. Bytes saturate when they are stored.
template <class Cell>
Reals bound(Reals values) {
  return kIsFloat<Cell> ? clamp(values, splat(0), splat(1)) : values;
}

// 4 × kParts consecutive cells in each half. Loading and storing reach less than 16 bytes past them.
template <class Cell, int kParts>
struct Stretch {
  static constexpr int kGap = 4 * kParts * sizeof(Cell);
  static constexpr int kBytes = kGap * kHalves;

  static Reals part(const uint8_t* from, int index) {
    if constexpr (kIsFloat<Cell>) return asReals(loadHalves(from + 16 * index, kGap));
    const uint32_t first = 0x80808000 + 4 * index;
    return convert(swizzle(loadHalves(from, kGap), words(first, first + 1, first + 2, first + 3)));
  }

  static void put(uint8_t* to, const Reals (&parts)[kParts]) {
    if constexpr (kIsFloat<Cell>) {
      for (int index = 0; index < kParts; index++) storeHalves(to + 16 * index, kGap, asBits(parts[index]));
    } else {
      const Bits last = nearest(parts[kParts - 1]);
      storeHalves(to, kGap, narrow16(narrow32(nearest(parts[0]), nearest(parts[1])), narrow32(last, last)));
    }
  }
};

// Calls step(source, other, target) every kStep bytes. A step may reach kReach bytes, so the last few work on copies.
template <size_t kStep, size_t kReach = kStep, class Step>
void inSteps(const Pass& cells, const uint8_t* other, Step step) {
  const auto [source, target, bytes] = cells;
  size_t at = 0;
  for (; at + kReach <= bytes; at += kStep) step(source + at, other + at, target + at);
  for (; at < bytes; at += kStep) {
    uint8_t copies[3][kReach] = {};
    memcpy(copies[0], source + at, bytes - at);
    memcpy(copies[1], other + at, bytes - at);
    step(copies[0], copies[1], copies[2]);
    memcpy(target + at, copies[2], bytes - at < kStep ? bytes - at : kStep);
  }
}

// Stores change(vector) for each vector of the source.
template <class Change>
void mapVectors(const Pass& cells, Change change) {
  inSteps<kVectorBytes>(cells, cells.source,
                        [=](const uint8_t* from, const uint8_t*, uint8_t* to) { store(to, change(load(from))); });
}

// Calls write(place) to fill a row that may spill by kOverrun: in place, or by way of `line` near the image's end.
template <class Write>
void writeRow(uint8_t* row, size_t rowBytes, int laterRows, uint8_t* line, Write write) {
  const bool hasRoom = laterRows * rowBytes >= kOverrun;
  write(hasRoom ? row : line);
  if (!hasRoom) memcpy(row, line, rowBytes);
}

template <int kValue>
struct Constant {
  static constexpr int value = kValue;
};

// Calls body(Constant<channels>), for 1, 3 or 4 channels.
template <class Body>
void withChannels(int channels, Body body) {
  if (channels == 1) return body(Constant<1>{});
  if (channels == 3) return body(Constant<3>{});
  body(Constant<4>{});
}
