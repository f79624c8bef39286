import { readFile } from 'node:fs/promises';
import { fail } from '../core/errors.js';
import { checkImageSize, type ImageBatch } from '../image/batch.js';

export interface DecodedImage extends ImageBatch<Uint8Array> {
  /** The format of its changed copies. A class whose new files all had another would be told apart by that alone. */
  readonly format: 'jpeg' | 'webp' | 'png';
}

export interface ImageCodec {
  /** Upright, in 8 bits, as a batch of one. */
  read(path: string): Promise<DecodedImage>;
  write(path: string, image: DecodedImage): Promise<unknown>;
}

export async function loadImageCodec(): Promise<ImageCodec> {
  const { default: sharp } = await import('sharp').catch((error: Error) =>
    fail('FILE', `image files need the package sharp. Run "npm install sharp". (${error.message.split('\n')[0]})`),
  );
  return {
    async read(path) {
      // Given a path, sharp would take brackets in it for options.
      const image = sharp(await readFile(path), { autoOrient: true, limitInputPixels: false });
      const { format, channels, height, width } = await image.metadata();
      checkImageSize(height, width);
      const { data, info } = await image
        .toColourspace(channels === 1 ? 'b-w' : 'srgb')
        .raw()
        .toBuffer({ resolveWithObject: true });
      return {
        data,
        shape: [1, info.height, info.width, info.channels],
        format: format === 'jpeg' || format === 'webp' ? format : 'png',
      };
    },
    write(path, { data, shape: [, height, width, channels], format }) {
      const image = sharp(data, { raw: { height, width, channels: channels as 1 | 3 | 4 } });
      return image
        .toColourspace(channels === 1 ? 'b-w' : 'srgb')
        .toFormat(format, format === 'png' ? {} : { quality: 95 })
        .toFile(path);
    },
  };
}
