import { sequence } from '../core/allocate.js';
import { countKeys, scatter } from '../core/buckets.js';
import { count, fail } from '../core/errors.js';
import type { Random } from '../core/random.js';
import { MOST_ROWS, type Schedule } from './batches.js';
import { CACHED_CARDS, Decks } from './decks.js';

/** Each batch is shared evenly among `perBatch` classes, or all of them, and the classes take turns. */
export function evenBatches(length: number, classes: number, perBatch = classes): Schedule {
  return {
    length,
    begin(rows, random) {
      const turns = new Decks(sequence(classes), [classes], random.fork('classes'));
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

/** A power of two, and few enough that the place where each is being written stays in the cache. */
const PILES = 256;

/** Rows are thrown on the piles this many at a time. */
const PIECE_ROWS = 2 ** 16;

function drawPiles(random: Random, piles: Uint16Array, length: number): void {
  for (let i = 0, bits = 0; i < length; i++, bits >>>= 8) {
    if ((i & 3) === 0) bits = random.bits();
    piles[i] = bits & (PILES - 1);
  }
}

/**
 * Throws each row on a random pile. Shuffling each pile then shuffles them all (Rao 1961), within the cache. The piles
 * are drawn twice, to count and then to place, which saves holding them.
 */
function pileUp(rows: Int32Array, random: Random): { cards: Int32Array; sizes: ArrayLike<number> } {
  if (rows.length <= CACHED_CARDS) return { cards: rows, sizes: [rows.length] };
  const piles = new Uint16Array(PIECE_ROWS);
  const eachPiece = (use: (piece: Int32Array) => void) => {
    const draws = random.fork('piles');
    for (let first = 0; first < rows.length; first += PIECE_ROWS) {
      const piece = rows.subarray(first, first + PIECE_ROWS);
      drawPiles(draws, piles, piece.length);
      use(piece);
    }
  };
  const sizes = new Int32Array(PILES);
  eachPiece((piece) => countKeys(piles, piece.length, sizes));
  const next = new Int32Array(PILES);
  for (let pile = 1; pile < PILES; pile++) next[pile] = next[pile - 1] + sizes[pile - 1];
  const cards = new Int32Array(rows.length);
  eachPiece((piece) => scatter(piece, piles, next, cards));
  return { cards, sizes };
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
      const { cards, sizes } = pileUp(order, random);
      const piles = new Decks(cards, sizes, random);
      let pile = 0;
      let left = sizes[0];
      return (batch) => {
        for (let at = 0; at < batch.length; ) {
          while (left === 0) left = sizes[++pile];
          const amount = Math.min(left, batch.length - at);
          piles.deal(pile, amount, batch, at);
          at += amount;
          left -= amount;
        }
      };
    },
  };
}
