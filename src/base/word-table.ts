const SLOTS = 2 ** 19;
const SLOT_SIZE = 4;
const MAX_WORDS = SLOTS / 2;
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** A copy with room for `length` items, or the array itself if it has the room. */
export function withRoom<Items extends Uint32Array | Uint8Array>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const larger = new (items.constructor as new (length: number) => Items)(Math.max(length, items.length * 2));
  larger.set(items);
  return larger;
}

/**
 * Turns text into numbers at the speed of a scan. Code repeats its words, so each is analysed once and
 * afterwards known by a 64-bit hash, with no string made for it.
 */
export class WordTable {
  /** The numbers of the last text that was read; valid up to the count that `read` gave. */
  numbers = new Uint32Array(4096);
  /** For each word: two halves of its hash, and where its numbers start and end in the pool. */
  readonly #slots = new Int32Array(SLOTS * SLOT_SIZE);
  #pool = new Uint32Array(4096);
  #poolSize = 1;
  #words = 0;

  constructor(private readonly analyse: (word: string) => readonly number[]) {}

  read(text: string, start = 0, end = text.length): number {
    const slots = this.#slots;
    let count = 0;
    for (let index = start; index < end; ) {
      const first = index;
      let code = text.charCodeAt(index++);
      if (code < 128 && IN_WORD[code] === 0) continue;
      let low = Math.imul(0x811c9dc5 ^ code, 0x01000193);
      let high = code;
      for (; index < end; index++) {
        code = text.charCodeAt(index);
        if (code < 128 && IN_WORD[code] === 0) break;
        low = Math.imul(low ^ code, 0x01000193);
        high = (Math.imul(high, 0x9e3779b1) + code) | 0;
      }
      let slot = (Math.imul(low, 0x9e3779b1) >>> 13) * SLOT_SIZE;
      while (slots[slot + 2] !== 0 && (slots[slot] !== low || slots[slot + 1] !== high)) {
        slot = (slot + SLOT_SIZE) & (SLOTS * SLOT_SIZE - 1);
      }
      if (slots[slot + 2] === 0) this.#learn(text.slice(first, index), slot, low, high);
      const from = slots[slot + 2] as number;
      const to = slots[slot + 3] as number;
      if (count + to - from > this.numbers.length) this.numbers = withRoom(this.numbers, count + to - from);
      for (let item = from; item < to; item++) this.numbers[count++] = this.#pool[item] as number;
      if (this.#words === MAX_WORDS) this.#forget();
    }
    return count;
  }

  #learn(word: string, slot: number, low: number, high: number): void {
    const numbers = this.analyse(word);
    this.#pool = withRoom(this.#pool, this.#poolSize + numbers.length);
    this.#slots[slot] = low;
    this.#slots[slot + 1] = high;
    this.#slots[slot + 2] = this.#poolSize;
    for (const number of numbers) this.#pool[this.#poolSize++] = number;
    this.#slots[slot + 3] = this.#poolSize;
    this.#words++;
  }

  #forget(): void {
    this.#slots.fill(0);
    this.#poolSize = 1;
    this.#words = 0;
  }
}
