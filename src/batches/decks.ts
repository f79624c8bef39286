import type { Random } from '../core/random.js';

/**
 * Lists of numbers, each dealt like a deck of cards: in random order, and reshuffled only when it runs out. So the
 * times that any two cards of a deck have been dealt differ by at most one, both over all deals and within each.
 */
export class Decks {
  private readonly cards: Int32Array;
  private readonly starts: Int32Array;
  private readonly next: Int32Array;

  constructor(
    decks: readonly Int32Array[],
    private readonly random: Random,
  ) {
    this.starts = new Int32Array(decks.length + 1);
    for (const [deck, cards] of decks.entries()) this.starts[deck + 1] = this.starts[deck] + cards.length;
    this.cards = new Int32Array(this.starts[decks.length]);
    for (const [deck, cards] of decks.entries()) this.cards.set(cards, this.starts[deck]);
    this.next = this.starts.slice();
  }

  /** Writes the next `amount` cards of `deck` into `hand`, from index `at`. Each costs one step of a shuffle. */
  deal(deck: number, amount: number, hand: Int32Array, at: number): void {
    const { cards, random } = this;
    const end = this.starts[deck + 1];
    const first = this.next[deck];
    let next = first;
    for (let i = at; i < at + amount; i++) {
      if (next === end) next = this.starts[deck];
      // After a reshuffle, the cards from `first` on are in this hand already, so they wait for the others.
      const other = next + random.below((next < first ? first : end) - next);
      const card = cards[other];
      cards[other] = cards[next];
      cards[next++] = card;
      hand[i] = card;
    }
    this.next[deck] = next;
  }
}
