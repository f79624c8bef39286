import { sequence } from '../core/allocate.js';
import { count, fail } from '../core/errors.js';
import type { Random } from '../core/random.js';
import { MOST_ROWS, type Schedule } from './batches.js';
import { Decks } from './decks.js';

/** Each batch is shared evenly among `perBatch` classes, or all of them, and the classes take turns. */
export function evenBatches(length: number, classes: number, perBatch = classes): Schedule {
  return {
    length,
    begin(rows, random) {
      const turns = new Decks([sequence(classes)], random.fork('classes'));
      const amounts = new Int32Array(classes);
      let slots = new Int32Array(0);
      return (batch) => {
        const size = batch.length;
        if (slots.length < size) slots = new Int32Array(size);
        const dealt = perBatch < classes ? Math.min(perBatch, size) : size;
        turns.deal(0, dealt, slots, 0);
        for (let slot = 0; slot < size; slot++) amounts[slots[slot % dealt]]++;
        for (let slot = 0, at = 0; at < size; slot++) {
          const code = slots[slot];
          rows.deal(code, amounts[code], batch, at);
          at += amounts[code];
          amounts[code] = 0;
        }
        random.shuffle(batch);
      };
    },
  };
}

/** The epoch holds each class's quota of rows, in one random order. The quotas sum to `length`. */
export function shuffledQuotas(length: number, quotasOf: (random: Random) => readonly number[]): Schedule {
  if (length > MOST_ROWS) {
    const sizes = `an epoch would have ${count(length, 'row')}, but the limit is ${count(MOST_ROWS, 'row')}`;
    fail('TOO_LARGE', `${sizes}. Use classBalancedBatches, whose epochs may have any length.`);
  }
  return {
    length,
    begin(rows, random) {
      const order = new Int32Array(length);
      let filled = 0;
      for (const [code, quota] of quotasOf(random.fork('quotas')).entries()) {
        rows.deal(code, quota, order, filled);
        filled += quota;
      }
      let rest = order;
      return (batch) => {
        batch.set(random.shuffle(rest, batch.length).subarray(0, batch.length));
        rest = rest.subarray(batch.length);
      };
    },
  };
}
