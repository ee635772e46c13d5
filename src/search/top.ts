/** The indexes of the `count` highest positive scores, and of any that tie with the last, in no useful order. */
export function topIndexes(scores: Float32Array, count: number): number[] {
  let kept: number[] = [];
  let floor = Number.MIN_VALUE;
  let room = count * 4;
  const prune = () => {
    if (kept.length <= count) return;
    floor = new Float32Array(kept.map((index) => scores[index] as number)).sort()[kept.length - count] ?? floor;
    kept = kept.filter((index) => (scores[index] as number) >= floor);
    room = Math.max(room, kept.length * 2);
  };
  for (let index = 0; index < scores.length; index++) {
    if ((scores[index] as number) >= floor && kept.push(index) > room) prune();
  }
  prune();
  return kept;
}

/** 0 where none is positive. */
export function highestOf(scores: Float32Array): number {
  let highest = 0;
  for (let index = 0; index < scores.length; index++) {
    if ((scores[index] as number) > highest) highest = scores[index] as number;
  }
  return highest;
}

/** The first few of very many, without sorting them all. */
export function firstBy<Item>(items: readonly Item[], count: number, compare: (a: Item, b: Item) => number): Item[] {
  const first: Item[] = [];
  for (const item of items) {
    if (first.length === count && compare(item, first[count - 1] as Item) >= 0) continue;
    first.push(item);
    first.sort(compare).splice(count);
  }
  return first;
}
