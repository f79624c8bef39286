const ORDER = memory.data(16, 16);

/** The byte order that reverses as many whole pixels as a vector holds. */
function reversal(pixelBytes: i32): v128 {
  const last = 16 / pixelBytes - 1;
  for (let byte = 0; byte < 16; byte++) {
    store<u8>(ORDER + byte, (last - byte / pixelBytes) * pixelBytes + (byte % pixelBytes));
  }
  return v128.load(ORDER);
}

/** From this length, the engine's own copy repays the cost of calling it. */
const LONG_ROW = 256;

/** At least 16 bytes. */
function copyRow(from: usize, to: usize, bytes: i32): void {
  if (bytes >= LONG_ROW) {
    memory.copy(to, from, bytes);
    return;
  }
  let done = 0;
  do {
    v128.store(to + done, v128.load(from + done));
    done += 16;
  } while (done + 16 < bytes);
  v128.store(to + bytes - 16, v128.load(from + bytes - 16));
}

/**
 * Fills a rectangle with the pixels at `source + x × stepX + y × stepY`, and writes nothing outside it. The steps, in
 * bytes, make it a copy, a crop, a flip, a quarter turn or a fill. A pixel has 16 bytes at most.
 */
export function gather(
  source: usize,
  stepX: i32,
  stepY: i32,
  target: usize,
  targetStride: i32,
  height: i32,
  width: i32,
  pixelBytes: i32,
): void {
  const rowBytes = width * pixelBytes;
  const order = stepX === -pixelBytes ? reversal(pixelBytes) : i32x4.splat(0);
  const groupBytes = 16 - (16 % pixelBytes);
  for (let y = 0; y < height; y++) {
    let from = source + y * stepY;
    const to = target + y * targetStride;
    let done = 0;
    if (stepX === pixelBytes && rowBytes >= 16) {
      copyRow(from, to, rowBytes);
      continue;
    }
    if (stepX === -pixelBytes && rowBytes >= 16) {
      do {
        v128.store(to + done, i8x16.swizzle(v128.load(from + pixelBytes - groupBytes), order));
        done += groupBytes;
        from -= groupBytes;
      } while (done + 16 <= rowBytes);
    }
    if (pixelBytes <= 4) {
      for (; done + 4 <= rowBytes; done += pixelBytes, from += stepX) store<u32>(to + done, load<u32>(from));
    } else {
      for (; done + 16 <= rowBytes; done += pixelBytes, from += stepX) v128.store(to + done, v128.load(from));
    }
    for (; done < rowBytes; done += pixelBytes, from += stepX) {
      for (let byte = 0; byte < pixelBytes; byte++) store<u8>(to + done + byte, load<u8>(from + byte));
    }
  }
}

/** Sets a rectangle to the pixel at `pixel`. */
export function fill(pixel: usize, target: usize, stride: i32, height: i32, width: i32, pixelBytes: i32): void {
  gather(pixel, 0, 0, target, stride, min(height, 1), width, pixelBytes);
  gather(target, pixelBytes, 0, target + stride, stride, height - 1, width, pixelBytes);
}
