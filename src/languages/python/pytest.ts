// pytest passes a test the fixtures that its parameters name.
import { Op } from "../code.ts";
import type { LinkedSymbol, Resolver, Values } from "../linking/model.ts";
import { boundIn } from "../linking/names.ts";
import { foldersAbove } from "../linking/project.ts";
import { each, NOTHING } from "../linking/values.ts";

function isFixture(symbol: LinkedSymbol, resolver: Resolver): boolean {
  const { expressions } = symbol.file.code;
  return (resolver.project.header(symbol).decorators ?? []).some((id) => {
    const decorator = expressions[id];
    return (decorator?.[0] === Op.call ? expressions[decorator[1]] : decorator)?.[1] === "fixture";
  });
}

export function fixtureValue(owner: LinkedSymbol, position: number, resolver: Resolver): Values {
  const { project } = resolver;
  const name = project.header(owner).parameterNames?.[position];
  if (!name || !(owner.name.startsWith("test") || isFixture(owner, resolver))) return NOTHING;
  for (const path of [owner.file.path, ...foldersAbove(owner.file.path).map((folder) => `${folder}/conftest.py`)]) {
    const scope = project.exportsOf(path);
    const fixture = (scope && boundIn(resolver, scope, name))?.findLast(
      (value) => value.kind === "symbol" && value.symbol !== owner && isFixture(value.symbol, resolver),
    );
    if (fixture?.kind !== "symbol") continue;
    return each(resolver.resultOf(fixture), (result) =>
      result.kind === "outside" && /(Generator|Iterator)$/.test(result.name) ? (result.args?.[0] ?? NOTHING) : [result],
    );
  }
  return NOTHING;
}
