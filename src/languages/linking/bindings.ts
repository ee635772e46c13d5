// What type parameters stand for. Most are never asked for, so each is worked out on first use.

import type { Bindings, LinkedSymbol, Values } from "./model.ts";

type Rewrite = (bound: Values, parameter: LinkedSymbol) => Values;

class Overlay implements Bindings {
  readonly size = 1;
  #known: Map<LinkedSymbol, Values | undefined> | undefined;
  #keys: Set<LinkedSymbol> | undefined;

  constructor(
    private readonly under: Bindings | undefined,
    private readonly over: Bindings,
    private readonly rewrite: Rewrite | undefined,
  ) {}

  get(parameter: LinkedSymbol): Values | undefined {
    this.#known ??= new Map();
    if (this.#known.has(parameter)) return this.#known.get(parameter);
    const bound = this.over.get(parameter);
    const found = bound ? (this.rewrite?.(bound, parameter) ?? bound) : this.under?.get(parameter);
    this.#known.set(parameter, found);
    return found;
  }

  keys(): Iterable<LinkedSymbol> {
    this.#keys ??= new Set([...(this.under?.keys() ?? []), ...this.over.keys()]);
    return this.#keys;
  }
}

/** Those of `over`, rewritten if asked, and for other parameters those of `under`. */
export function merge(
  under: Bindings | undefined,
  over: Bindings | undefined,
  rewrite?: Rewrite,
): Bindings | undefined {
  if (!over?.size) return under?.size ? under : over;
  return under?.size || rewrite ? new Overlay(under, over, rewrite) : over;
}

export function entriesOf(bindings: Bindings | undefined): [LinkedSymbol, Values][] {
  return Array.from(bindings?.keys() ?? [], (parameter) => [parameter, bindings?.get(parameter) ?? []]);
}
