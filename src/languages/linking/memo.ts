// Remembers results together with the lookups behind them, so that no result depends on the order of linking.

interface Lookup {
  key: number;
  /** The file that it asks about, which need not record it. */
  path: string | undefined;
}

export interface Memo<T> {
  value: T;
  sources: (Memo<unknown> | Lookup)[];
  /** How deep its computation went. */
  height: number;
  running: boolean;
  /** A result that met a cycle or the depth limit depends on where the search began, so it serves one file only. */
  onlyInRound: number;
  collectedInRound: number;
}

export interface MemoTable<Key, T> {
  get(key: Key): Memo<T> | undefined;
  set(key: Key, memo: Memo<T>): void;
}

const DEEPEST = 160;

function newMemo<T>(value: T): Memo<T> {
  return { value, sources: [], height: 1, running: true, onlyInRound: 0, collectedInRound: 0 };
}

export class Tracker {
  private round = 0;
  private depth = 0;
  private current: Memo<unknown> = newMemo(undefined);

  /** Runs the linking of one file and gives the keys that it looked up elsewhere. */
  record(path: string, work: () => void): number[] {
    const root = newMemo(undefined);
    this.current = root;
    this.depth = 0;
    this.round++;
    work();
    const keys = new Set<number>();
    const waiting: Memo<unknown>[] = [root];
    for (let memo = waiting.pop(); memo; memo = waiting.pop()) {
      for (const source of memo.sources) {
        if ("key" in source) {
          if (source.path !== path) keys.add(source.key);
        } else if (source.collectedInRound !== this.round) {
          source.collectedInRound = this.round;
          waiting.push(source);
        }
      }
    }
    return [...keys].sort((first, second) => first - second);
  }

  /** For work whose asker records other keys in place of those that it looks up. */
  unrecorded<T>(work: () => T): T {
    const { current, depth } = this;
    this.current = newMemo(undefined);
    this.depth = 0;
    try {
      return work();
    } finally {
      this.current = current;
      this.depth = depth;
    }
  }

  lookUp(key: number, path?: string): void {
    const { sources } = this.current;
    // A symbol's header is often asked for several times in a row.
    if (sources.length === 0 || (sources[sources.length - 1] as Lookup).key !== key) sources.push({ key, path });
  }

  /** `fallback` answers a question that leads back to itself, or goes too deep. */
  remember<Key, T>(table: MemoTable<Key, T>, key: Key, fallback: T, compute: () => T): T {
    const asker = this.current;
    let memo = table.get(key);
    if (memo?.running || this.depth >= DEEPEST) {
      asker.onlyInRound = this.round;
      return fallback;
    }
    if (!memo || (memo.onlyInRound ? memo.onlyInRound !== this.round : this.depth + memo.height > DEEPEST)) {
      memo = newMemo(fallback);
      table.set(key, memo);
      this.current = memo;
      this.depth++;
      try {
        memo.value = compute();
      } catch (error) {
        memo.onlyInRound = this.round;
        throw error;
      } finally {
        memo.running = false;
        this.depth--;
        this.current = asker;
      }
    }
    if (memo.sources.length > 0) asker.sources.push(memo);
    if (memo.height >= asker.height) asker.height = memo.height + 1;
    if (memo.onlyInRound) asker.onlyInRound = this.round;
    return memo.value;
  }
}
