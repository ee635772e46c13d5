// Reads the types that JavaScript states in its comments.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { DOCUMENTED, WHOLE_EXPORT } from "./names.ts";

const TYPED_TAG =
  /@(param|arg|argument|returns?|type|typedef)[ \t]+\{((?:[^{}]|\{[^{}]{0,400}\}){1,400})\}\s*\[?([\w$.]*)/g;
const IMPORT_TAG = /@import\s+\{([^{}]{1,1000})\}\s+from\s+["']([^"'\n]+)/g;
const TOKEN = /import\(["'][^"']*["']\)|[\w$]+|\[\]|\.<|[^\s?!=]/g;
const SAYS_NOTHING = /^(any|unknown|null|undefined|void|never|object|Object|Function)$/;

export const RESULT = "@returns";
export const VARIABLE = "@type";

/** A value of each type in a comment: by a parameter's name, or under RESULT or VARIABLE. */
export function documentedTypes(builder: Builder, comment: string): Map<string, ExpressionId> {
  const types = new Map<string, ExpressionId>();
  for (const [, tag, text = "", name = ""] of comment.matchAll(TYPED_TAG)) {
    if (tag === "typedef") continue;
    const value = valueOfType(builder, text);
    if (tag === "type") types.set(VARIABLE, value);
    else types.set(tag?.startsWith("return") ? RESULT : name, value);
  }
  return types;
}

/** Binds the names that `@import` and `@typedef` give to types. */
export function bindDocumentedNames(builder: Builder, comment: string): void {
  for (const [, names = "", specifier = ""] of comment.matchAll(IMPORT_TAG)) {
    for (const [, name = "", alias] of names.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g))
      builder.bind(alias ?? name, builder.member(builder.module(specifier), name));
  }
  for (const [, tag, text = "", name] of comment.matchAll(TYPED_TAG)) {
    const value = tag === "typedef" && name ? valueOfType(builder, text) : UNKNOWN;
    if (value && name) builder.bind(name, builder.typeOf(value));
  }
}

/** Names, unions, arrays and type arguments. A type with anything else in it is unknown. */
function valueOfType(builder: Builder, text: string): ExpressionId {
  const tokens: string[] = text.match(TOKEN) ?? [];
  const take = (token: string) => tokens[0] === token && tokens.shift() !== undefined;
  const list = (separator: string, item: () => ExpressionId) => {
    const items = [item()];
    while (take(separator)) items.push(item());
    return items;
  };
  const named = (): ExpressionId => {
    const first = tokens.shift() ?? "";
    if (first === "this") return builder.self();
    const module = first.startsWith("import(") && builder.module(first.slice(8, -2));
    let type = module || builder.name(first);
    if (module && tokens[0] !== ".") type = builder.member(module, WHOLE_EXPORT);
    while (take(".")) type = builder.member(type, tokens.shift() ?? "", Meaning.any);
    const args = take("<") || take(".<") ? list(",", union) : undefined;
    if (args) take(">");
    if (SAYS_NOTHING.test(first) || !/^[\w$]/.test(first)) return UNKNOWN;
    return builder.operator(DOCUMENTED, builder.instance(args ? builder.index(type, args) : type));
  };
  const arrayed = (): ExpressionId => {
    const isGrouped = take("(");
    let value = isGrouped ? union() : named();
    if (isGrouped) take(")");
    while (take("[]")) value = builder.literal("Array", value);
    return value;
  };
  const union = (): ExpressionId => builder.union(list("|", arrayed));
  const value = union();
  return tokens.length === 0 ? value : UNKNOWN;
}
