import type { FileFacts } from "../facts.ts";
import type { SymbolDraft } from "./drafts.ts";

/** For each name of a local, the lines of the functions that declare it. A lambda is taken to end at its last use. */
export function localsIn(symbols: readonly SymbolDraft[], uses: readonly number[]): FileFacts["locals"] {
  const ranges = new Map<string, number[]>();
  for (const { locals, definition, code, firstUse, endOfUses } of symbols) {
    const first = definition?.line ?? code.anonymous?.[2];
    if (!locals || !first) continue;
    let last = definition?.lastLine ?? first;
    for (let at = firstUse; !definition && at < endOfUses; at += 4) last = Math.max(last, uses[at + 3] as number);
    for (const name of locals) if (!ranges.get(name)?.push(first, last)) ranges.set(name, [first, last]);
  }
  // PHP's variables keep their sigil.
  return [...ranges].map(([name, lines]) => [name.replace(/^\$(?=\w)/, ""), ...lines]);
}
