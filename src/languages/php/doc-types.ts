// Reads the types in PHPDoc comments, as PHPStan and Psalm write them. Each gives a value of that type.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { findLocal } from "../reading/scopes.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { functionType } from "../reading/typed.ts";
import type { Names } from "./names.ts";

export interface Tag {
  /** Without a prefix such as "phpstan-". */
  name: string;
  text: string;
}

export interface DocType {
  value: ExpressionId;
  /** Whether it says more than PHP's own declarations can. */
  isRicher: boolean;
  /** The text that follows it. */
  rest: string;
}

const LONGEST_TYPE = 600;
const LISTS = /^((non-empty-)?(array|list)|iterable)$/;
const TOKEN = /\s*(\[\]|\$this\b|[\w\\-]+(?:::[\w*]+)?|'[^']*'|"[^"]*"|\.\.\.|\S)/y;

export function tagsOf(node: SyntaxNode): Tag[] {
  const comment = node.commentText;
  if (!comment?.includes("@")) return [];
  const parts = comment
    .replace(/\*\/$|^[ \t]*\/?\*+/gm, " ")
    .split(/(?:^|\s)@/)
    .slice(1);
  return parts.map((part) => {
    const [, name = "", text = ""] = part.match(/^(?:phpstan-|psalm-)?([\w-]*)\s*(.*)/s) ?? [];
    return { name, text: text.slice(0, LONGEST_TYPE) };
  });
}

export function readDocType(b: Builder, names: Names, text: string): DocType {
  let at = 0;
  let isRicher = false;
  const next = () => {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.[1];
    at = token ? TOKEN.lastIndex : text.length;
    return token;
  };
  const take = (token: string, mayFollowSpace = true) => {
    const start = at;
    if ((mayFollowSpace || text[at] === token[0]) && next() === token) return true;
    at = start;
    return false;
  };
  /** What follows an item, such as a parameter's name, is skipped. */
  const list = (end: string, item: () => ExpressionId) => {
    const items: ExpressionId[] = [];
    isRicher = true;
    for (let token = take(end) ? end : ","; token !== end; token = next() ?? end) if (token === ",") items.push(item());
    return items;
  };
  const entry = () => {
    const key = text.slice(at).match(/^\s*['"]?(\w+)['"]?\??:(?!:)/);
    at += key?.[0].length ?? 0;
    return key ? b.named(key[1] as string, union()) : union();
  };
  const named = (name: string): ExpressionId => {
    if (take("{", false)) {
      const isKeyed = /^\s*['"]?\w+['"]?\??:/.test(text.slice(at));
      return isKeyed ? b.record(list("}", entry)) : b.tuple(list("}", entry));
    }
    if (/^(callable|\\?Closure)$/.test(name) && take("(", false)) {
      const parameters = list(")", union);
      return functionType(b, parameters, take(":") ? single() : UNKNOWN).expression;
    }
    const args = take("<", false) ? list(">", union) : [];
    if (LISTS.test(name)) return (args.at(-1) ?? UNKNOWN) && b.literal("Array", ...args.slice(-1));
    if (name === "class-string") return b.typeOf(args[0] ?? UNKNOWN);
    const isParameter = findLocal(b.scope, name, Meaning.type) !== undefined;
    if (!isParameter && !/^(\\?[A-Z][\w\\]*|self|static|\$this)$/.test(name)) return UNKNOWN;
    isRicher ||= isParameter || name === "static" || name === "$this";
    const type = isParameter ? b.name(name, Meaning.type) : names.resolve(name, Meaning.type);
    return b.instance(
      args.some(Boolean)
        ? b.index(
            type,
            args.map((value) => b.typeOf(value)),
          )
        : type,
    );
  };
  const single = (): ExpressionId => {
    take("?");
    let value = take("(") ? (list(")", union)[0] ?? UNKNOWN) : named(next() ?? "");
    while (take("[]", false)) value &&= b.literal("Array", value);
    return value;
  };
  const union = (): ExpressionId => {
    const parts = [single()];
    while (take("|") || take("&", false)) parts.push(single());
    isRicher ||= parts.length > 1 && parts.every(Boolean);
    return b.union(parts);
  };
  const value = union();
  return { value, isRicher: isRicher || text.slice(0, at).includes("[]"), rest: text.slice(at).trim() };
}
