/** Cells of Parquet and Arrow that a plain JavaScript value would spoil. */
import { fail, show } from '../../core/errors.js';

/** Never negative, so that times before 1970 round down too. */
const remainder = (ticks: bigint, unit: bigint) => ((ticks % unit) + unit) % unit;

/** A time that keeps its file's own count of ticks, which may be finer than a millisecond. */
export class Moment extends Date {
  constructor(
    readonly ticks: bigint,
    private readonly perSecond: bigint,
  ) {
    super(Number((ticks * 1000n - remainder(ticks * 1000n, perSecond)) / perSecond));
  }

  override toJSON(): string {
    const digits = `${remainder(this.ticks, this.perSecond) + this.perSecond}`.slice(1).replace(/0+$/, '');
    return this.toISOString().replace(/\.\d+Z$/, digits === '' ? 'Z' : `.${digits}Z`);
  }
}

/** A date with no time of day. */
export class Day extends Date {
  override toJSON(): string {
    return this.toISOString().split('T')[0];
  }
}

/** Decimals are read as floats, which hold 15 digits. One with more is refused, since it would be written back changed. */
export function checkDecimal(cell: unknown, scale: number, name: string): void {
  if (typeof cell !== 'number' || Math.abs(cell) * 10 ** scale < 1e15 || Number(cell.toPrecision(12)) === cell) return;
  fail('INVALID_DATA', `column ${show(name)} holds decimals of more than 15 digits. Store it as text or as floats.`);
}
