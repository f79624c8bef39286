// For each pixel of a row: the offset of its top left source, its fractions past that, and for bytes, its pairs of
// 16-bit weights for the upper row and the lower.
struct Sources {
  int32_t* offsets;
  uint8_t* xs;
  uint8_t* ys;
  uint8_t* uppers;
  uint8_t* lowers;
  int along;  // A mask on offsets into `ys`, which is 0 where all pixels share the first fraction.
};

// Where the first `width` pixels of row `y` come from.
void projectRow(const Warp& job, int y, int width, uint8_t* xs, uint8_t* ys) {
  const float* matrix = job.matrix;
  const float center = static_cast<float>(y) + 0.5f;
  const auto start = [&](int at) { return splat(matrix[at + 1] * center + matrix[at + 2]); };
  const Reals startX = start(0), startY = start(3), startDepth = start(6);
  const Reals slopeX = splat(matrix[0]), slopeY = splat(matrix[3]), slopeDepth = splat(matrix[6]);
  const bool isAffine = matrix[6] == 0 && matrix[7] == 0 && matrix[8] == 1;
  static constexpr float kCenters[] = {0.5f, 1.5f, 2.5f, 3.5f, 4.5f, 5.5f, 6.5f, 7.5f};
  Reals columns = asReals(load(kCenters));
  for (int at = 0, end = 4 * width; at < end; at += kVectorBytes, columns = columns + splat(kLanes)) {
    Reals sourceX = startX + slopeX * columns, sourceY = startY + slopeY * columns;
    if (!isAffine) {
      const Reals depth = greater(startDepth + slopeDepth * columns, splat(1e-9f));
      sourceX = sourceX / depth;
      sourceY = sourceY / depth;
    }
    store(xs + at, asBits(sourceX - splat(0.5f)));
    store(ys + at, asBits(sourceY - splat(0.5f)));
  }
}

// Adds four consecutive lines of the field, along one axis, by the weights of row `y`.
void displace(const Warp& job, int y, int axis, uint8_t* positions) {
  const float* own = job.field + 5 * y;
  const float given = own[0];
  const size_t knot = given > 0 && given <= job.fieldRows - 4 ? static_cast<size_t>(given) : 0;
  const size_t width = job.width;
  const float* lines = job.field + 5 * job.height + (2 * knot + axis) * width;
  const Reals weights[] = {splat(own[1]), splat(own[2]), splat(own[3]), splat(own[4])};
  for (size_t x = 0; x < width; x += kLanes) {
    const auto term = [&](int line) { return weights[line] * asReals(load(lines + 2 * line * width + x)); };
    store(positions + 4 * x, asBits(asReals(load(positions + 4 * x)) + ((term(0) + term(1)) + (term(2) + term(3)))));
  }
}

void reflect(uint8_t* positions, int width, int size) {
  const Reals period = splat(static_cast<float>(size > 1 ? 2 * (size - 1) : 1));
  for (int at = 0; at < 4 * width; at += kVectorBytes) {
    const Reals position = asReals(load(positions + at));
    const Reals phase = position - period * roundDown(position / period);
    store(positions + at, asBits(lesser(period - phase, phase)));
  }
}

// Along one axis: clamps positions to the frame, whatever they are, and leaves their fractions. With kAdds, the offsets
// of the pixels at or before them are added to `offsets`, and otherwise they replace it.
template <bool kAdds>
void split(const Warp& job, uint8_t* positions, int32_t* offsets, int width, int size, int step) {
  if (job.border == kReflect) reflect(positions, width, size);
  const int margin = job.border == kConstant;
  const Reals low = splat(static_cast<float>(-margin)), high = splat(static_cast<float>(size - 1 + margin));
  const Reals bias = splat(job.sampling == kNearest ? 0.5f : 0);
  for (ptrdiff_t x = 0; x < width; x += kLanes) {
    const Reals position = clamp(asReals(load(positions + 4 * x)) + bias, low, high);
    const Reals whole = roundDown(position);
    store(offsets + x, (kAdds ? load(offsets + x) : zeros()) + nearest(whole) * splat32(step));
    store(positions + 4 * x, asBits(position - whole));
  }
}

// The four weights of a pixel sum to 2¹⁴.
void weigh(Sources row, int width) {
  for (int at = 0; at < 4 * width; at += kVectorBytes) {
    const Reals right = asReals(load(row.xs + at)) * splat(16384);
    const Reals pastY = asReals(load(row.ys + (at & row.along)));
    const Bits lower = nearest(pastY * splat(16384));
    const Bits lowerRight = nearest(right * pastY);
    const Bits upperRight = nearest(right) - lowerRight;
    store(row.uppers + at, subtract16(splat32(16384) - lower, upperRight) | (upperRight << 16));
    store(row.lowers + at, (lower - lowerRight) | (lowerRight << 16));
  }
}

// Four pixels in each half. Their pairs are sorted by channel, so that the weights apply as they lie.
template <int kChannels>
void sampleBytes(const uint8_t* image, ptrdiff_t stride, Sources row, int width, uint8_t* target) {
  constexpr uint32_t kReds = 0x08080000 + kChannels * 0x01000100, kNext = 0x01010101;
  const Bits byChannel = words(kReds, kReds + kNext, kReds + 2 * kNext, kReds + 3 * kNext);
  for (ptrdiff_t x = 0; x < width; x += kLanes) {
    const Bits half = splat32(1 << 13);
    Bits red = half, green = half, blue = half, alpha = half;
    const auto addRow = [&](const uint8_t* base, Bits weights) {
      const Bits early = swizzle(loadEights(base, row.offsets + x), byChannel);
      const Bits late = swizzle(loadEights(base, row.offsets + x + 2), byChannel);
      const Bits redGreen = zipLow32(early, late), blueAlpha = zipHigh32(early, late);
      red = red + dot16(zipLow8(redGreen, zeros()), weights);
      green = green + dot16(zipHigh8(redGreen, zeros()), weights);
      blue = blue + dot16(zipLow8(blueAlpha, zeros()), weights);
      alpha = alpha + dot16(zipHigh8(blueAlpha, zeros()), weights);
    };
    addRow(image, load(row.uppers + 4 * x));
    addRow(image + stride, load(row.lowers + 4 * x));
    const Bits low = narrow32(shiftDown32(red, 14), kChannels > 1 ? shiftDown32(green, 14) : zeros());
    const Bits high = narrow32(shiftDown32(blue, 14), kChannels > 3 ? shiftDown32(alpha, 14) : zeros());
    const Bits pixels = kChannels > 1 ? swizzle(narrow16(low, high), interleaving<kChannels>()) : narrow16(low, low);
    storeHalves(target + x * kChannels, 4 * kChannels, pixels);
  }
}

void sampleGrayFloats(const uint8_t* image, ptrdiff_t stride, Sources row, int width, uint8_t* target) {
  for (ptrdiff_t x = 0; x < width; x += kLanes) {
    const auto across = [&](const uint8_t* base) {
      const Bits early = loadEights(base, row.offsets + x), late = loadEights(base, row.offsets + x + 2);
      const Bits evens = zipLow32(early, late), odds = zipHigh32(early, late);
      return lerp(asReals(zipLow32(evens, odds)), asReals(zipHigh32(evens, odds)), asReals(load(row.xs + 4 * x)));
    };
    store(target + 4 * x,
          asBits(lerp(across(image), across(image + stride), asReals(load(row.ys + (4 * x & row.along))))));
  }
}

// One pixel in each half.
void sampleFloats(const uint8_t* image, ptrdiff_t stride, Sources row, int width, uint8_t* target, int pixelBytes) {
  for (int x = 0; x < width; x += kHalves) {
    const uint8_t* corner = image + row.offsets[x];
    const ptrdiff_t gap = row.offsets[x + kHalves - 1] - row.offsets[x];
    const auto at = [&](ptrdiff_t offset) { return asReals(loadHalves(corner + offset, gap)); };
    const auto spread = [&](const uint8_t* fractions) {
      return asReals(swizzle(loadHalves(fractions, 4), splat32(0x03020100)));
    };
    const Reals pastX = spread(row.xs + 4 * x);
    const Reals upper = lerp(at(0), at(pixelBytes), pastX), lower = lerp(at(stride), at(stride + pixelBytes), pastX);
    storeHalves(target + x * pixelBytes, pixelBytes, asBits(lerp(upper, lower, spread(row.ys + (4 * x & row.along)))));
  }
}

void sample(const Warp& job, const uint8_t* image, Sources row, uint8_t* target) {
  const int width = job.width, pixelBytes = job.area.pixelBytes;
  const ptrdiff_t stride = (job.area.width + 3) * pixelBytes;
  if (job.sampling == kBytes) {
    weigh(row, width);
    withChannels(pixelBytes,
                 [&](auto channels) { sampleBytes<decltype(channels)::value>(image, stride, row, width, target); });
  } else if (job.sampling == kNearest) {
    for (int x = 0; x < width; x++) memcpy(target + x * pixelBytes, image + row.offsets[x], 16);
  } else if (pixelBytes == sizeof(float)) {
    sampleGrayFloats(image, stride, row, width, target);
  } else {
    sampleFloats(image, stride, row, width, target, pixelBytes);
  }
}

void warp(const Warp& job) {
  const auto line = [&](int index) { return job.lines + index * job.lineBytes; };
  const auto [height, width, pixelBytes] = job.area;
  const int stride = (width + 3) * pixelBytes;
  const size_t rowBytes = static_cast<size_t>(job.width) * pixelBytes;
  const float* matrix = job.matrix;
  const bool isUpright = job.field == nullptr && matrix[1] == 0 && matrix[3] == 0 && matrix[6] == 0 && matrix[7] == 0;
  const Sources row = {reinterpret_cast<int32_t*>(line(0)), line(1), line(2), line(3), line(4), isUpright ? 0 : -1};
  if (isUpright) {
    projectRow(job, 0, job.width, row.xs, row.ys);
    split<false>(job, row.xs, row.offsets, job.width, width, pixelBytes);
  }
  for (int y = 0; y < job.height; y++) {
    int32_t rowOffsets[kLanes] = {};
    if (isUpright) {
      projectRow(job, y, kLanes, row.uppers, row.ys);
      split<false>(job, row.ys, rowOffsets, kLanes, height, stride);
    } else {
      projectRow(job, y, job.width, row.xs, row.ys);
      if (job.field != nullptr) {
        displace(job, y, 0, row.xs);
        displace(job, y, 1, row.ys);
      }
      split<false>(job, row.xs, row.offsets, job.width, width, pixelBytes);
      split<true>(job, row.ys, row.offsets, job.width, height, stride);
    }
    writeRow(job.target + y * rowBytes, rowBytes, job.height - 1 - y, line(5),
             [&](uint8_t* target) { sample(job, job.image + rowOffsets[0], row, target); });
  }
}
