import { type CellScreen, LARGEST_CELL } from '../data/cells.js';
import type { NumericArray } from '../data/matrix.js';
import type { Addon, Machine } from './addon.js';
import type { Backend } from './backend.js';

interface ScreenAddon extends Addon {
  allWithin(machine: Machine, limit: number, cells: NumericArray): number;
}

/** The addon checks cells at the speed of memory. WASM has no such screen: copying them in would cost more. */
export function cellScreen(backend: Backend): CellScreen | undefined {
  const addon = backend.addon as ScreenAddon | undefined;
  return addon && ((cells) => addon.allWithin(backend, LARGEST_CELL, cells) === 1);
}
