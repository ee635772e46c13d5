// What a file answers to each lookup, as a fingerprint. No fingerprint holds a line or an index.
import { hash32 } from "../base/hash.ts";
import { type Code, type CodeSymbol, type Expression, mix, Op, operandRange } from "./code.ts";
import type { Definition, FileFacts } from "./facts.ts";
import {
  Aspect,
  exportedNameKey,
  keyOfSymbol,
  listingKey,
  listingOfScope,
  manifestListing,
  memberKey,
  packageListing,
  REEXPORTS_KEY,
  SHAPE,
  sharedKey,
} from "./keys.ts";
import type { Convention } from "./linking/model.ts";
import { languageFor } from "./registry.ts";

/** The keys under which other files find this one through `Workspace.listed`. */
export function listings(path: string, facts: FileFacts, conventions: readonly Convention[] = []): string[] {
  const language = languageFor(path, facts.dialect);
  if (!language) return [];
  return [
    ...new Set([
      ...(facts.manifest?.provides.map((name) => packageListing(language, name)) ?? []),
      ...(facts.manifest ? [manifestListing(path.slice(0, path.lastIndexOf("/")))] : []),
      ...(facts.code?.scopes.flatMap((scope) => listingOfScope(language, path, scope) ?? []) ?? []),
      ...[language, ...conventions].flatMap((lister) => lister.listings?.(path, facts) ?? []),
    ]),
  ];
}

/** The lookups that answer differently once a file has changed, come or gone. */
export function changedKeys(
  path: string,
  before: FileFacts | undefined,
  after: FileFacts | undefined,
  conventions: readonly Convention[] = [],
): number[] {
  const old = fingerprints(path, before, conventions);
  const fresh = fingerprints(path, after, conventions);
  // A file that goes may uncover another, as `a.ts` does `a/index.ts`.
  if (old.size > 0 && !after) old.set(REEXPORTS_KEY, 1);
  return [...new Set([...old.keys(), ...fresh.keys()])].filter((key) => old.get(key) !== fresh.get(key));
}

function fingerprints(
  path: string,
  facts: FileFacts | undefined,
  conventions: readonly Convention[],
): Map<number, number> {
  const answers = new Map<number, number>();
  const language = languageFor(path, facts?.dialect);
  if (!facts || !language) return answers;
  const add = (key: number, answer: number) => answers.set(key, mix(answers.get(key) ?? 0, answer));
  const file = hash32(path);
  add(mix(file, Aspect.existence), mix(hash32(language.name), facts.code?.isGenerated ? 2 : 1));
  for (const listing of listings(path, facts, conventions)) add(listingKey(listing), 1);
  if (facts.manifest) {
    const { dependencies, ...rest } = facts.manifest;
    add(mix(file, Aspect.manifest), hash32(JSON.stringify([rest, dependencies.map(({ name }) => name)])));
  }
  if (facts.manifest) add(REEXPORTS_KEY, answers.get(mix(file, Aspect.manifest)) ?? 0);
  if (!facts.code) return answers;

  const { code } = facts;
  const hashes = new Hashes(code, facts.definitions);
  if (code.marks) add(mix(file, Aspect.marks), hash32(code.marks.join()));
  add(mix(file, Aspect.exports), hashes.scopes[code.exports ?? 0] as number);
  const exported = code.scopes[code.exports ?? 0];
  for (const name of exported?.names ?? []) add(exportedNameKey(name), 1);
  if (exported?.reexports) add(REEXPORTS_KEY, hashes.list(exported.reexports));
  code.scopes.forEach((scope, index) => {
    const own = mix(file, scope.id);
    const listing = listingOfScope(language, path, scope);
    const frame = mix(hashes.scopes[index] as number, hashes.list([scope.target ?? 0]));
    const hidden = new Set(scope.hidden);
    scope.names.forEach((name, at) => {
      const answer = mix(hashes.list([scope.values[at] as number]), Number(hidden.has(name)));
      add(mix(own, hash32(name)), answer);
      add(mix(own, Aspect.names), hash32(name));
      if (scope.kind !== "file" && scope.kind !== "offers")
        add(memberKey(path, name.replace("$", "")), mix(mix(file, frame), answer));
      if (!listing || hidden.has(name)) return;
      add(sharedKey(listing, name), mix(frame, answer));
      add(sharedKey(listing, ""), mix(frame, hash32(name)));
    });
    const shape = mix(hashes.list(scope.bases), hashes.list(scope.reexports));
    add(mix(own, Aspect.wildcards), mix(mix(shape, frame), hashes.list(scope.wildcards)));
    if (scope.offered) add(mix(own, Aspect.wildcards), hash32(scope.offered.join()));
    if (listing && (scope.bases || scope.reexports || scope.owner !== undefined)) {
      add(sharedKey(listing, SHAPE), mix(frame, shape));
    }
  });
  code.symbols.forEach((symbol, index) => {
    const own = mix(file, keyOfSymbol(symbol, facts.definitions));
    add(mix(own, Aspect.header), hashes.header(symbol));
    for (const [at, part] of symbol.forwards?.entries() ?? [])
      add(mix(own, Aspect.forwards), at % 3 === 2 ? part : hashes.list([part]));
    add(mix(own, Aspect.value), mix(hashes.symbols[index] as number, hashes.list([symbol.value ?? -1])));
  });
  return answers;
}

/** Whoever holds a symbol or a scope may read what its hash covers without a further lookup. */
class Hashes {
  readonly symbols: number[];
  readonly scopes: number[] = [];
  private readonly expressions: number[] = [];

  constructor(code: Code, definitions: Definition[]) {
    this.symbols = code.symbols.map((symbol) => {
      const kind = symbol.anonymous?.[0] ?? definitions[symbol.definition as number]?.kind ?? "";
      const body = code.scopes[symbol.body ?? -1]?.id ?? 0;
      return mix(mix(keyOfSymbol(symbol, definitions), hash32(kind)), mix(symbol.flags ?? 0, body));
    });
    for (const { id, parent, owner } of code.scopes) {
      this.scopes.push(mix(id, mix(this.scopes[parent ?? -1] ?? 0, this.symbols[owner ?? -1] ?? 0)));
    }
    for (const expression of code.expressions) this.expressions.push(this.expression(expression));
  }

  list(ids: number[] = []): number {
    return ids.reduce((hash, id) => mix(hash, this.expressions[id] ?? 0), ids.length);
  }

  header(symbol: CodeSymbol): number {
    const { parameters, typeParameters, signatures, bases, decorators, fallback = 0, context = 0 } = symbol;
    return [parameters, typeParameters, signatures, bases, decorators, [fallback, context]].reduce(
      (hash: number, ids) => mix(hash, this.list(ids)),
      hash32(`${symbol.optional} ${symbol.variadicAt} ${symbol.parameterNames}`),
    );
  }

  private expression(expression: Expression): number {
    const [first, end] = operandRange(expression);
    let scopeAt = expression[0] === Op.name ? 2 : -1;
    if (expression[0] === Op.self || expression[0] === Op.super) scopeAt = 1;
    const symbolAt = expression[0] === Op.symbol || expression[0] === Op.parameter ? 1 : -1;
    let hash = 0;
    expression.forEach((part, at) => {
      if (typeof part === "string") hash = mix(hash, hash32(part));
      else if (at >= first && at < end) hash = mix(hash, this.expressions[part] as number);
      else if (at === scopeAt) hash = mix(hash, this.scopes[part] as number);
      else hash = mix(hash, at === symbolAt ? (this.symbols[part] as number) : part);
    });
    return hash;
  }
}
