// Four xoshiro128+ streams in each half.
struct Streams {
  Bits a, b, c, d;

  Bits next() {
    const Bits result = a + d;
    const Bits shifted = b << 9;
    c = c ^ a;
    d = d ^ b;
    b = b ^ c;
    a = a ^ d;
    c = c ^ shifted;
    d = (d << 11) | (d >> 21);
    return result;
  }

  // A step takes two draws, so each half starts two draws after the one before it.
  static Streams from(const uint8_t* state) {
    const auto word = [&](int index) { return loadInEachHalf(state + 16 * index); };
    Streams streams = {word(0), word(1), word(2), word(3)};
    Streams states[kHalves];
    for (Streams& each : states) {
      each = streams;
      streams.next();
      streams.next();
    }
    const auto join = [](const Bits& first) {
      return loadHalves(reinterpret_cast<const uint8_t*>(&first), sizeof(Streams));
    };
    return {join(states[0].a), join(states[0].b), join(states[0].c), join(states[0].d)};
  }
};

Reals cubic(Reals x, float a, float b, float c, float d) {
  return splat(a) + x * (splat(b) + x * (splat(c) + x * splat(d)));
}

// √(−2 ln u), for u = (1 + the top 24 bits) / 2²⁴.
Reals radiusOf(Bits bits) {
  const Reals one = splat(1);
  const Bits count = asBits(convert(bits >> 8) + one);
  const Reals halvings = convert(splat32(127 + 24) - (count >> 23));
  const Reals mantissa = asReals((count & splat32(0x7fffff)) | asBits(one));
  const Reals ratio = (mantissa - one) / (mantissa + one);
  const Reals twiceLog = ratio * cubic(ratio * ratio, 4, 4.0f / 3, 4.0f / 5, 4.0f / 7);
  return root(asReals(asBits(halvings * splat(2 * 0.69314718f) - twiceLog) & splat32(0x7fffffff)));
}

template <class Cell>
void addNoise(const Pass& cells, const uint8_t* state, float sigma) {
  using Step = Stretch<Cell, 2>;
  constexpr size_t kBlock = 16;
  const Reals deviation = splat(sigma * kWhite<Cell>);
  Streams streams = Streams::from(state);
  // In short loops, each with a short chain of dependent operations, the processor overlaps many steps.
  const auto block = [&](const uint8_t* from, const uint8_t*, uint8_t* to) {
    Bits radii[kBlock], angles[kBlock];
    Streams local = streams;
    for (size_t step = 0; step < kBlock; step++) {
      radii[step] = local.next();
      angles[step] = local.next();
      for (int skipped = 2; skipped < 2 * kHalves; skipped++) local.next();
    }
    streams = local;
    for (Bits& radius : radii) radius = asBits(deviation * radiusOf(radius));
    for (size_t step = 0; step < kBlock; step++, from += Step::kBytes, to += Step::kBytes) {
      const Reals half = convert(angles[step]) * splat(3.14159265f / 4294967296.0f);
      const Reals squared = half * half;
      const Reals sine = half * cubic(squared, 0.9999966f, -0.1666483f, 0.0083063f, -0.0001836f);
      const Reals cosine = cubic(squared, 0.9999933f, -0.4999124f, 0.0414877f, -0.0012712f);
      const Reals first = asReals(radii[step]) * ((sine + sine) * cosine);
      const Reals second = asReals(radii[step]) * ((cosine - sine) * (cosine + sine));
      Step::put(to, {bound<Cell>(Step::part(from, 0) + first), bound<Cell>(Step::part(from, 1) + second)});
    }
  };
  inSteps<kBlock * Step::kBytes, kBlock * Step::kBytes + 16>(cells, cells.source, block);
}
