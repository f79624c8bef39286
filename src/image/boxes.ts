import { count, fail, show } from '../core/errors.js';
import { isPlainObject } from '../core/options.js';

/** In pixels, from the image's top left corner. */
export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Any other fields, such as a label, are carried along. */
export type Box = Rectangle & { readonly [field: string]: unknown };

export type Point = readonly [x: number, y: number];

export function checkBoxes(boxes: unknown, images: number): void {
  if (!Array.isArray(boxes) || boxes.length !== images || !Array.from(boxes).every(Array.isArray)) {
    fail('INVALID_DATA', `boxes must hold one array of boxes for each of the ${count(images, 'image')}.`);
  }
  for (const [image, list] of boxes.entries()) {
    for (const [index, box] of list.entries()) {
      const name = `boxes[${image}][${index}]`;
      if (!isPlainObject(box)) fail('INVALID_DATA', `${name} must be { x, y, width, height }, but got ${show(box)}.`);
      for (const field of ['x', 'y', 'width', 'height']) {
        const isSize = field.length > 1;
        if (Number.isFinite(box[field]) && (!isSize || (box[field] as number) > 0)) continue;
        const wanted = isSize ? 'a number of pixels above 0' : 'a number of pixels';
        fail('INVALID_DATA', `${name}.${field} must be ${wanted}, but got ${show(box[field])}.`);
      }
    }
  }
}

/** What two rectangles have in common, if anything. */
export function overlap(a: Rectangle, b: Rectangle): Rectangle | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The part of each box that lies in `area`. A box with no such part is dropped. */
export function clipBoxes(boxes: readonly Box[], area: Rectangle): Box[] {
  const clipped: Box[] = [];
  for (const box of boxes) {
    const part = overlap(box, area);
    if (part !== undefined) clipped.push({ ...box, ...part });
  }
  return clipped;
}

/** The least box around what `cover` leaves visible of each box. A box that it hides is dropped. */
export function coverBoxes(boxes: readonly Box[], cover: Rectangle): Box[] {
  const [right, bottom] = [cover.x + cover.width, cover.y + cover.height];
  return boxes.flatMap((box) => {
    const [hidesLeft, hidesRight] = [cover.x <= box.x, right >= box.x + box.width];
    const [hidesTop, hidesBottom] = [cover.y <= box.y, bottom >= box.y + box.height];
    if (hidesTop && hidesBottom && (hidesLeft || hidesRight)) {
      return clipBoxes([box], { ...box, x: hidesLeft ? right : cover.x - box.width });
    }
    if (hidesLeft && hidesRight && (hidesTop || hidesBottom)) {
      return clipBoxes([box], { ...box, y: hidesTop ? bottom : cover.y - box.height });
    }
    return [box];
  });
}

/** The least box around each moved outline. A move that bends lines needs each side cut into several `pieces`. */
export function moveBoxes(boxes: readonly Box[], move: (point: Point) => Point, pieces = 1): Box[] {
  return boxes.map((box) => {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    const include = (x: number, y: number) => {
      const moved = move([x, y]);
      left = Math.min(left, moved[0]);
      top = Math.min(top, moved[1]);
      right = Math.max(right, moved[0]);
      bottom = Math.max(bottom, moved[1]);
    };
    for (let piece = 0; piece <= pieces; piece++) {
      const x = box.x + (box.width * piece) / pieces;
      const y = box.y + (box.height * piece) / pieces;
      include(x, box.y);
      include(x, box.y + box.height);
      // The corners are already in.
      if (piece === 0 || piece === pieces) continue;
      include(box.x, y);
      include(box.x + box.width, y);
    }
    return { ...box, x: left, y: top, width: right - left, height: bottom - top };
  });
}
