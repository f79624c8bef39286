import type { Random } from '../core/random.js';

/** More cards than this do not stay in the cache, where a step of a shuffle costs a tenth of what it does outside. */
export const CACHED_CARDS = 2 ** 19;

/** A deck is then shuffled this many steps at a time. */
const STEPS_AHEAD = 512;

/**
 * Lists of numbers, each dealt like a deck of cards: in random order, and reshuffled only when it runs out. So the
 * times that any two cards of a deck have been dealt differ by at most one, both over all deals and within each.
 */
export class Decks {
  private readonly starts: Int32Array;
  private readonly next: Int32Array;
  /** Where each deck's cards that are shuffled, but not yet dealt, end. */
  private readonly ready: Int32Array;

  /** Takes `cards` for its own. They are the decks one after another, of the given sizes. */
  constructor(
    private readonly cards: Int32Array,
    sizes: ArrayLike<number>,
    private readonly random: Random,
  ) {
    this.starts = new Int32Array(sizes.length + 1);
    for (let deck = 0; deck < sizes.length; deck++) this.starts[deck + 1] = this.starts[deck] + sizes[deck];
    this.next = this.starts.slice();
    this.ready = this.starts.slice();
  }

  /** Writes the next `amount` cards of `deck` into `hand`, from index `at`. Each costs one step of a shuffle. */
  deal(deck: number, amount: number, hand: Int32Array, at: number): void {
    const { cards } = this;
    const end = this.starts[deck + 1];
    const first = this.next[deck];
    const ahead = cards.length > CACHED_CARDS ? STEPS_AHEAD : 0;
    let next = first;
    let ready = this.ready[deck];
    for (let i = at; i < at + amount; i++) {
      if (next === end) next = ready = this.starts[deck];
      if (next === ready) {
        // After a reshuffle, the cards from `first` on are in this hand already, so they wait for the others.
        const limit = next < first ? first : end;
        ready = Math.min(limit, next + Math.max(at + amount - i, next < first ? 0 : ahead));
        this.shuffle(next, ready, limit);
      }
      hand[i] = cards[next++];
    }
    this.next[deck] = next;
    this.ready[deck] = ready;
  }

  /** Fills the places from `start` to `end` with a draw from those up to `limit`. */
  private shuffle(start: number, end: number, limit: number): void {
    const { cards, random } = this;
    for (let place = start; place < end; place++) {
      const other = place + random.below(limit - place);
      const card = cards[other];
      cards[other] = cards[place];
      cards[place] = card;
    }
  }
}
