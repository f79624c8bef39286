// A row whose pixels lie one after another, backward from `from`. Returns the bytes done, which leave a few pixels.
template <int kPixel>
int reverseRow(const uint8_t* from, uint8_t* to, int rowBytes, Bits order) {
  constexpr int kGroup = 16 - 16 % kPixel;
  int done = 0;
  for (; done + kGroup * (kHalves - 1) + 16 <= rowBytes; done += kGroup * kHalves) {
    storeHalves(to + done, kGroup, swizzle(loadHalves(from - done + kPixel - 16, -kGroup), order));
  }
  return done;
}

template <int kPixel>
void gatherPixels(const uint8_t* source, ptrdiff_t stepX, ptrdiff_t stepY, uint8_t* target, ptrdiff_t stride,
                  Area area) {
  uint8_t reversal[16];
  for (int byte = 0; byte < 16; byte++) reversal[byte] = (16 - (byte / kPixel + 1) * kPixel + byte % kPixel) & 15;
  const Bits order = loadInEachHalf(reversal);
  for (int y = 0; y < area.height; y++) {
    const uint8_t* from = source + y * stepY;
    uint8_t* to = target + y * stride;
    int x = stepX == -kPixel ? reverseRow<kPixel>(from, to, area.width * kPixel, order) / kPixel : 0;
    const auto move = [&](auto bytes) {
      uint8_t pixel[decltype(bytes)::value];
      memcpy(pixel, from + x * stepX, sizeof pixel);
      memcpy(to + x * kPixel, pixel, sizeof pixel);
      x++;
    };
    // Three bytes take two moves, and four take one. The extra byte is within the source, but at the ends of a row.
    if (kPixel == 3 && stepX != 0 && x < area.width) {
      move(Constant<3>{});
      while (x + 1 < area.width) move(Constant<4>{});
    }
    while (x < area.width) move(Constant<kPixel>{});
  }
}

void gather(const uint8_t* source, ptrdiff_t stepX, ptrdiff_t stepY, uint8_t* target, ptrdiff_t stride, Area area) {
  if (stepX == area.pixelBytes) {
    const ptrdiff_t rowBytes = area.width * stepX;
    if (stepY == rowBytes && stride == rowBytes) {
      memmove(target, source, rowBytes * area.height);
    } else {
      for (int y = 0; y < area.height; y++) memmove(target + y * stride, source + y * stepY, rowBytes);
    }
    return;
  }
  switch (area.pixelBytes) {
    case 1:
      return gatherPixels<1>(source, stepX, stepY, target, stride, area);
    case 2:
      return gatherPixels<2>(source, stepX, stepY, target, stride, area);
    case 3:
      return gatherPixels<3>(source, stepX, stepY, target, stride, area);
    case 4:
      return gatherPixels<4>(source, stepX, stepY, target, stride, area);
    case 12:
      return gatherPixels<12>(source, stepX, stepY, target, stride, area);
    default:
      return gatherPixels<16>(source, stepX, stepY, target, stride, area);
  }
}
