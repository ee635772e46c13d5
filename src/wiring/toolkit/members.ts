import { Meaning } from "../../languages/code.ts";
import { extensionsOf } from "../../languages/linking/members.ts";
import type { LinkedSymbol, Resolver, Value } from "../../languages/linking/model.ts";
import { isFunction } from "../../languages/linking/values.ts";
import type { Handler } from "../findings.ts";

export function handlerOf(symbol: LinkedSymbol | undefined): Handler | undefined {
  return symbol && !symbol.anonymous ? { path: symbol.file.path, key: symbol.key } : undefined;
}

/** The methods that the project declares for an object or a class, inherited ones included, by name. */
export function methodsOfType(resolver: Resolver, value: Value): [name: string, method: LinkedSymbol][] {
  const owner: Value = value.kind === "symbol" ? { kind: "instance", symbol: value.symbol } : value;
  const names = resolver.lineage(owner).flatMap((type) => {
    if (type.kind !== "instance") return [];
    const { file, body } = type.symbol;
    const scopes = extensionsOf(resolver, type, file.language, "").map(([scope]) => scope);
    return [...(body === undefined ? [] : [file.scope(body)]), ...scopes].flatMap((scope) =>
      resolver.project.namesIn(scope),
    );
  });
  return [...new Set(names)].flatMap((name) => {
    const members = resolver.ownMember(owner, name, Meaning.any) ?? [];
    const method = members.filter((member) => member.kind === "symbol").find(({ symbol }) => isFunction(symbol));
    return method && !method.symbol.anonymous ? [[name, method.symbol]] : [];
  });
}
