// What each name in a file was found to mean, line by line, so that a search for a word can pass over its namesakes.
import { hash32 } from "../../base/hash.ts";
import { type Expression, type ExpressionId, mix, Op } from "../code.ts";
import type { Resolver, SourceFile, Value, Values } from "./model.ts";
import { withoutArity } from "./values.ts";

/**
 * A meaning is kept as one of so many tags, beside its line. Two meanings may share a tag, so that a namesake is
 * sometimes taken for the thing itself; the thing is never taken for a namesake.
 */
export const TAGS = 512;

/** For each name: `line * TAGS + tag` for each use, and the first and last line, negated, of where it is a local. */
export type Settled = Map<string, number[]>;

export function definitionTag(path: string, key: number): number {
  return mix(hash32(path), key) % TAGS;
}

/** Something of a library is known by the type or module that holds it, which may be ours if an import failed. */
export function holderTag(name: string): number {
  return hash32(name.toLowerCase()) % TAGS;
}

export function localsOf({ facts }: SourceFile): Settled {
  const settled: Settled = new Map();
  for (const [name, ...lines] of facts.locals ?? [])
    settled.set(
      name,
      lines.map((line) => -line),
    );
  return settled;
}

/** Notes a use that has one meaning. `values` are those of the expression, or those that a call chose among them. */
export function settle(
  { settled, resolver, file }: { settled: Settled; resolver: Resolver; file: SourceFile },
  id: ExpressionId,
  line: number,
  values: Values,
): void {
  const [value] = values;
  let written = file.code.expressions[id] as Expression;
  while (written[0] === Op.index || written[0] === Op.select) written = file.code.expressions[written[1]] as Expression;
  const spelt = written[0] === Op.name || written[0] === Op.member ? withoutArity(written[1]) : undefined;
  const name = spelt ?? (value?.kind === "symbol" ? value.symbol.name : undefined);
  if (!value || !name || values.length > 1) return;
  const isOfLibrary = () =>
    written[0] !== Op.member || resolver.read(resolver.evaluate(file, written[2])).every(isSurelyOutside);
  let tag: number;
  if (value.kind === "symbol" && !value.symbol.anonymous) tag = mix(value.symbol.file.hash, value.symbol.key) % TAGS;
  else if (value.kind === "outside" && isSurelyOutside(value) && isOfLibrary()) {
    // A name that nothing binds and nothing holds may be ours all the same.
    const holder = value.name.split(/[./\\]|::/).at(-2);
    if (!holder) return;
    tag = holderTag(holder);
  } else return;
  if (!settled.get(name)?.push(line * TAGS + tag)) settled.set(name, [line * TAGS + tag]);
}

/** A name that starts like a path or an alias ("./", "@/", "~") is an import of ours that was not found. */
function isSurelyOutside(value: Value): boolean {
  return value.kind === "outside" && !value.vague && /^@?\w/.test(value.name);
}
