import { fail } from '../core/errors.js';
import { integer } from '../core/options.js';
import { LONGEST_SIDE } from './batch.js';
import type { Canvas } from './canvas.js';
import { defineOperation, type Size } from './operation.js';
import { outsideOptions } from './options.js';

const sizeOptions = {
  height: integer({ about: 'The height of the result. By default, it stays.', min: 1, max: LONGEST_SIDE }),
  width: integer({ about: 'The width of the result. By default, it stays.', min: 1, max: LONGEST_SIDE }),
};

interface Wanted {
  readonly height?: number;
  readonly width?: number;
}

function sizeOf({ height, width }: Wanted, size: Size): Size {
  return [height ?? size[0], width ?? size[1]];
}

/** With no size, a crop could only return the image itself, so it gets CIFAR's customary margin of an eighth. */
function paddingOf({ height, width, padding }: Wanted & { padding?: number }, size: Size): number {
  return padding ?? (height === undefined && width === undefined ? Math.ceil(Math.min(...size) / 8) : 0);
}

/**
 * Cuts a window from a random place in each image.
 *
 * @example
 * randomCrop({ height: 224, width: 224 });
 * randomCrop({ padding: 4 }); // the same size, moved by up to 4 pixels
 */
export const randomCrop = /* @__PURE__ */ defineOperation({
  method: 'randomCrop',
  options: {
    ...sizeOptions,
    padding: integer({
      about:
        'How far the window may reach past each edge. By default 0, or with no size, an eighth of the shorter side.',
      min: 0,
      max: LONGEST_SIDE,
    }),
    ...outsideOptions,
  },
  resize(settings, size) {
    const cropped = sizeOf(settings, size);
    if (cropped.some((side, axis) => side > size[axis] + 2 * paddingOf(settings, size))) {
      const sizes = `${cropped.join(' × ')} does not fit in images of ${size.join(' × ')}`;
      fail('INVALID_OPTION', `a window of ${sizes}. Make it smaller, or add padding.`);
    }
    return cropped;
  },
  start(settings, { canvas, random, size }) {
    const outside = canvas.outside(settings);
    const [height, width] = sizeOf(settings, size);
    const padding = paddingOf(settings, size);
    const offset = (room: number) => random.below(room + 2 * padding + 1) - padding;
    return () => canvas.crop({ x: offset(size[1] - width), y: offset(size[0] - height), width, height }, outside);
  },
});

/** Gives a function that stretches the canvas to a size. */
export function resizer(canvas: Canvas): (height: number, width: number) => void {
  const outside = canvas.outside({ border: 'edge', fill: 0, maskFill: 0 });
  return (height, width) => {
    if (height === canvas.height && width === canvas.width) return;
    canvas.warp([width / canvas.width, 0, 0, 0, height / canvas.height, 0, 0, 0, 1], outside, height, width);
  };
}

/** Stretches each image to a size, bilinearly. Blur first to shrink by much more than half, or fine patterns will alias. */
export const resize = /* @__PURE__ */ defineOperation({
  method: 'resize',
  options: sizeOptions,
  resize: sizeOf,
  start(settings, { canvas, size }) {
    const stretch = resizer(canvas);
    return () => stretch(...sizeOf(settings, size));
  },
});
