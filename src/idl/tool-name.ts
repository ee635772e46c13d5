import { contentHash } from "../base/hash.ts";

const MAX_LENGTH = 48;
const VALID_NAME = /^[A-Za-z0-9_-]{1,48}$/;

export interface NameWish {
  /** What the source calls it: an operation id, or a native tool's own name. */
  name: string;
  /** What tells it from all others of its server. */
  operation: string;
}

/**
 * Gives each item a valid, unique name. A name depends on its own item alone, unless two items want the same one.
 * Then it goes to whoever has it in `known` (operation to name), else to a name that fits as it is.
 */
export function withToolNames<Item extends NameWish>(
  items: readonly Item[],
  known: ReadonlyMap<string, string> = new Map(),
): Item[] {
  const claims = items.map((item, index) => {
    const plain = plainName(item);
    const marked = markedName(plain, item.operation);
    const held = known.get(item.operation);
    const kept =
      held === plain || held === marked || (held !== undefined && plain === markedName(held, item.operation));
    if (kept) return { item, index, rank: 0, wanted: held, marked };
    return { item, index, rank: plain === item.name ? 1 : 2, wanted: plain, marked };
  });
  claims.sort((a, b) => a.rank - b.rank || (a.item.operation < b.item.operation ? -1 : 1));

  const taken = new Set<string>();
  const named = [...items];
  for (const { item, index, wanted, marked } of claims) {
    let name = taken.has(wanted) ? marked : wanted;
    for (let round = 2; taken.has(name); round++) name = markedName(wanted, `${item.operation} ${round}`);
    taken.add(name);
    named[index] = { ...item, name };
  }
  return named;
}

function plainName({ name, operation }: NameWish): string {
  if (VALID_NAME.test(name)) return name;
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .split(/[^A-Za-z0-9_-]+/);
  const joined = words.filter(Boolean).join("_");
  const losesLetters = /[^\P{L}A-Za-z]/u.test(name.normalize("NFKD"));
  return VALID_NAME.test(joined) && !losesLetters ? joined : markedName(joined || "tool", operation);
}

function markedName(name: string, operation: string): string {
  const mark = `_${contentHash(operation).slice(0, 6)}`;
  return name.endsWith(mark) ? name : name.slice(0, MAX_LENGTH - mark.length) + mark;
}
