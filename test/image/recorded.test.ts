import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as ops from '../../src/image/index.js';
import { asFloats, largestGap } from '../support/images.js';

const recorded = JSON.parse(readFileSync('test/fixtures/image/recorded.json', 'utf8'));

/** Gray is the red channel. Alpha is the red channel of `alphaFrom`. */
function load(name, channels, alphaFrom = name) {
  const [rgb, alpha] = [name, alphaFrom].map((key) => Buffer.from(recorded[key].rgb, 'base64'));
  const data = Uint8Array.from({ length: (rgb.length / 3) * channels }, (_, at) => {
    const [pixel, channel] = [Math.floor(at / channels), at % channels];
    return channel === 3 ? alpha[3 * pixel] : rgb[3 * pixel + channel];
  });
  return { data, shape: [1, ...recorded[name].size, channels] };
}

const CORNERS = [
  [0.1, 0.05],
  [0.95, -0.1],
  [0.8, 0.9],
  [-0.05, 1.1],
] as const;

type Case = [name: string, levels: number, make: (given) => ops.ImageOperation];

const borders = ['constant', 'edge', 'reflect'] as const;

/** These treat alpha as one more channel. */
const moves: Case[] = [
  ['horizontal flip', 0, () => ops.horizontalFlip({ probability: 1 })],
  ['vertical flip', 0, () => ops.verticalFlip({ probability: 1 })],
  ['one turn', 0, () => ops.quarterTurn({ turns: 1 })],
  ['two turns', 0, () => ops.quarterTurn({ turns: 2 })],
  ['three turns', 0, () => ops.quarterTurn({ turns: 3 })],
  ...borders.flatMap((border): Case[] => [
    [`rotate, ${border}`, 1, ({ fill }) => ops.rotate({ degrees: 30, border, fill })],
    [`translate, ${border}`, 0, ({ fill }) => ops.translate({ x: 0.2, y: -0.1, border, fill })],
  ]),
  ['zoom out', 1, () => ops.scale({ factor: 0.3, border: 'reflect' })],
  ['affine', 1, ({ fill }) => ops.affine({ degrees: -20, scale: 1.2, shear: 12, x: 0.1, y: -0.05, fill })],
  ['perspective', 1, ({ fill }) => ops.perspective({ corners: CORNERS, fill })],
  ['shrink', 1, () => ops.resize({ height: 13, width: 17 })],
  ['enlarge', 1, () => ops.resize({ height: 29, width: 37 })],
  ['blur', 1, () => ops.blur({ sigma: 1.2 })],
  ['wide blur', 1, () => ops.blur({ sigma: 12 })],
];

/** These leave alpha alone. Pillow truncates where we round, which accounts for one level. */
const recolorings: Case[] = [
  ['darker', 1, () => ops.brightness({ factor: 0.4 })],
  ['brighter', 1, () => ops.brightness({ factor: 1.6 })],
  ['less contrast', 1, () => ops.contrast({ factor: 0.4 })],
  ['more contrast', 1, () => ops.contrast({ factor: 1.6 })],
  ['gray contrast', 1, () => ops.contrast({ factor: 1.6 })],
  ['less saturation', 1, () => ops.saturation({ factor: 0.4 })],
  ['more saturation', 1, () => ops.saturation({ factor: 1.6 })],
  ['softer', 1, () => ops.sharpness({ factor: 0.4 })],
  ['sharper', 1, () => ops.sharpness({ factor: 1.6 })],
  ['invert', 0, () => ops.invert()],
  ['solarize', 0, () => ops.solarize({ threshold: 170 / 255 })],
  ['posterize', 0, () => ops.posterize({ bits: 4 })],
  ['auto contrast', 1, () => ops.autoContrast()],
  ['equalize', 0, () => ops.equalize()],
  ['colors', 1, ({ styles }) => ops.stylize({ styles, strength: 1, band: 0 })],
  ['low amplitudes', 1, ({ styles }) => ops.stylize({ styles, strength: 1, band: 0.1, colors: false })],
  ['all amplitudes', 1, ({ styles }) => ops.stylize({ styles, strength: 0.5, band: 0.5, colors: false })],
];

function channelsFor(name) {
  if (name.startsWith('gray')) return [1];
  return /^(less|more)/.test(name) ? [3, 4] : [1, 3, 4];
}

describe.each(['bytes', 'floats'])('on %s', (type) => {
  const white = type === 'bytes' ? 255 : 1;
  const given = (name, channels) => (white === 1 ? asFloats(load(name, channels)) : load(name, channels));
  const run = (make, channels, seed = 1) => {
    const fill = [200, 100, 50, 200].slice(0, channels).map((level) => (level * white) / 255);
    const { data, shape } = make({ fill, styles: given('style', channels) }).apply(given('image', channels), { seed });
    return { shape, levels: Array.from(data, (cell: number) => Math.round((cell * 255) / white)) };
  };

  test.each([...moves, ...recolorings])('%s is within %i of the recorded levels', (name, levels, make) => {
    for (const channels of channelsFor(name)) {
      const expected = load(name, channels, moves.some(([move]) => move === name) ? name : 'image');
      const result = run(make, channels);
      expect(result.shape).toEqual(expected.shape);
      expect(largestGap(result.levels, expected.data), `${channels} channels`).toBeLessThanOrEqual(levels);
    }
  });

  test.each(moves.filter(([name]) => recorded[name].opencv))('%s is within 4 levels of OpenCV too', (name, _, make) => {
    expect(largestGap(run(make, 3).levels, Buffer.from(recorded[name].opencv, 'base64'))).toBeLessThanOrEqual(4);
  });

  test.each([
    ['rotate', 9, ['rotate, constant', 'rotate back']],
    ['shearX', 9, ['shear right', 'shear left']],
    ['shearY', 9, ['shear down', 'shear up']],
    ['brightness', 6, ['darker', 'brighter']],
    ['contrast', 6, ['less contrast', 'more contrast']],
    ['color', 6, ['less saturation', 'more saturation']],
    ['sharpness', 6, ['softer', 'sharper']],
    ['solarize', 3, ['solarize']],
    ['posterize', 9, ['posterize']],
    ['autoContrast', 0, ['auto contrast']],
    ['equalize', 0, ['equalize']],
    ['invert', 0, ['invert']],
  ] as const)("a policy's %s at magnitude %i gives each of %j", (name, magnitude, outcomes) => {
    const make = ({ fill }) => ops.autoAugment({ policy: [[[name, 1, magnitude]]], fill });
    const seen = Array.from({ length: 12 }, (_, seed) => {
      const { levels } = run(make, 3, seed);
      return outcomes.find((outcome) => largestGap(levels, load(outcome, 3).data) <= 1);
    });
    expect(new Set(seen)).toEqual(new Set(outcomes));
  });
});
