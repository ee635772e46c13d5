// A busy server handles many requests in one turn of the event loop, and can ask the disk once for all of them.

let turn: object | undefined;

/**
 * Called as a request arrives. The other requests of this turn had arrived before it began, so what is read from disk
 * now is new enough for them too. Outside such a turn nothing is remembered.
 */
export function beginTurn(): void {
  if (turn) return;
  turn = {};
  setImmediate(endTurn);
}

/** Also for after a change of this process's own. */
export function endTurn(): void {
  turn = undefined;
}

/** Gives a test of whether it has been called before in this turn. */
export function turnMemory(): () => boolean {
  let last: object | undefined;
  return () => {
    const isRepeat = turn !== undefined && last === turn;
    last = turn;
    return isRepeat;
  };
}

/** Collects the items of one turn for one run of `work`, which gives a result for each. If it throws, all of them fail. */
export function inBatches<Item, Result>(
  work: (items: Item[]) => Result[] | Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let batch: { items: Item[]; results: Promise<Result[]> } | undefined;
  return (item) => {
    if (!batch) {
      const items: Item[] = [];
      const results = new Promise(setImmediate).then(() => {
        batch = undefined;
        return work(items);
      });
      batch = { items, results };
    }
    const place = batch.items.push(item) - 1;
    return batch.results.then((results) => results[place] as Result);
  };
}
