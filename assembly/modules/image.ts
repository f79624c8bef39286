// Generic functions cannot be exported, so each gets a door whose first argument chooses floats or bytes.

import * as filters from '../kernels/image/blur';
import * as levels from '../kernels/image/levels';
import * as noise from '../kernels/image/noise';
import * as statistics from '../kernels/image/statistics';
import * as tone from '../kernels/image/tone';
import { Span } from '../memory';

export { fill, gather } from '../kernels/image/gather';
export { multiply } from '../kernels/image/multiply';
export { firstOutside } from '../kernels/image/statistics';
export { warp } from '../kernels/image/warp';
export { reserve, reset } from '../memory';

export function blur(
  float: bool,
  source: usize,
  target: usize,
  height: i32,
  width: i32,
  channels: i32,
  taps: Span<f32>,
  radius: i32,
): void {
  if (float) filters.blur<f32>(source, target, height, width, channels, taps, radius);
  else filters.blur<u8>(source, target, height, width, channels, taps, radius);
}

export function addNoise(float: bool, source: usize, target: usize, cells: usize, state: usize, sigma: f32): void {
  if (float) noise.addNoise<f32>(source, target, cells, state, sigma);
  else noise.addNoise<u8>(source, target, cells, state, sigma);
}

export function measure(float: bool, source: usize, cells: usize, channels: usize, result: Span<f64>): void {
  if (float) statistics.measure<f32>(source, cells, channels, result);
  else statistics.measure<u8>(source, cells, channels, result);
}

export function scale(float: bool, source: usize, target: usize, cells: usize, lines: usize): void {
  if (float) tone.scale<f32>(source, target, cells, lines);
  else tone.scale<u8>(source, target, cells, lines);
}

export function mix(float: bool, source: usize, target: usize, cells: usize, other: usize, share: f32): void {
  if (float) tone.mix<f32>(source, target, cells, other, share);
  else tone.mix<u8>(source, target, cells, other, share);
}

export function saturate(float: bool, source: usize, target: usize, cells: usize, channels: usize, factor: f32): void {
  if (float) tone.saturate<f32>(source, target, cells, channels, factor);
  else tone.saturate<u8>(source, target, cells, channels, factor);
}

export function contrast(float: bool, source: usize, target: usize, cells: usize, channels: i32, factor: f64): void {
  if (float) levels.contrast<f32>(source, target, cells, channels, factor);
  else levels.contrast<u8>(source, target, cells, channels, factor);
}

export function stretch(float: bool, source: usize, target: usize, cells: usize, channels: i32): void {
  if (float) levels.stretch<f32>(source, target, cells, channels);
  else levels.stretch<u8>(source, target, cells, channels);
}

export function solarize(float: bool, source: usize, target: usize, cells: usize, level: i32): void {
  if (float) tone.solarize<f32>(source, target, cells, level);
  else tone.solarize<u8>(source, target, cells, level);
}

export function posterize(float: bool, source: usize, target: usize, cells: usize, bits: i32): void {
  if (float) tone.posterize<f32>(source, target, cells, bits);
  else tone.posterize<u8>(source, target, cells, bits);
}

export function equalize(float: bool, source: usize, target: usize, cells: usize, channels: usize): void {
  if (float) levels.equalize<f32>(source, target, cells, channels);
  else levels.equalize<u8>(source, target, cells, channels);
}

export function copyAlpha(float: bool, source: usize, target: usize, cells: usize): void {
  if (float) tone.copyAlpha<f32>(source, target, cells);
  else tone.copyAlpha<u8>(source, target, cells);
}

export function toFloats(float: bool, source: usize, target: usize, cells: usize): void {
  if (float) tone.convert<f32, f32>(source, target, cells);
  else tone.convert<u8, f32>(source, target, cells);
}

export function fromFloats(float: bool, source: usize, target: usize, cells: usize): void {
  if (float) tone.convert<f32, f32>(source, target, cells);
  else tone.convert<f32, u8>(source, target, cells);
}
