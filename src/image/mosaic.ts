import { resizer } from './crop.js';
import { defineOperation } from './operation.js';
import { draw, range } from './options.js';
import { drawPartners, mixLabels } from './partners.js';

/**
 * Joins each image with three others of the batch, around a random point, and mixes the labels by area. Bochkovskiy,
 * Wang and Liao 2020, "YOLOv4". Each image is shrunk to fit its corner, not cropped, so every label's object is there.
 * A batch of fewer than four repeats its images.
 */
export const mosaic = /* @__PURE__ */ defineOperation({
  method: 'mosaic',
  mixes: true,
  options: { center: range('Where the four meet, as a share of each side.', [0.3, 0.7], 0, 1, ['center_range']) },
  start({ center }, context) {
    const { canvas, batch, random } = context;
    const [height, width] = context.size;
    const partners = drawPartners(context);
    const tile = canvas.sibling();
    const shrink = resizer(tile);
    return (index) => {
      const sources = [index];
      while (sources.length < 4) sources.push(partners[sources[sources.length - 1]]);
      random.shuffle(sources);
      const xs = [0, Math.round(draw(center, random) * width), width];
      const ys = [0, Math.round(draw(center, random) * height), height];
      canvas.clear();
      const shares = sources.map((source, corner) => {
        const [column, row] = [corner % 2, corner >> 1];
        const [tileHeight, tileWidth] = [ys[row + 1] - ys[row], xs[column + 1] - xs[column]];
        if (tileHeight * tileWidth === 0) return 0;
        tile.load(batch, source);
        shrink(tileHeight, tileWidth);
        canvas.paste(tile, tile.area, xs[column], ys[row]);
        return (tileHeight * tileWidth) / (height * width);
      });
      mixLabels(context, index, sources, shares);
    };
  },
});
