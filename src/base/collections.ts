/** All items that share the highest score. */
export function best<T>(items: readonly T[], score: (item: T) => number): T[] {
  if (items.length < 2) return [...items];
  const scores = items.map(score);
  const highest = scores.reduce((one, other) => Math.max(one, other));
  return items.filter((_, at) => scores[at] === highest);
}

/** How many folders two paths share, their repository included. */
export function nearness(one: string, other: string): number {
  const mine = one.split("/").slice(0, -1);
  const theirs = other.split("/").slice(0, -1);
  const differing = mine.findIndex((folder, at) => folder !== theirs[at]);
  return differing < 0 ? mine.length : differing;
}

/** The first item for each key. */
export function distinct<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return items.length < 2 ? [...items] : [...groupBy(items, keyOf).values()].map(([first]) => first as T);
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
