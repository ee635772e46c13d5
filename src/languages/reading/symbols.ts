// Makes the drafts of symbols, with keys that stay the same when code only moves.
import { hash32 } from "../../base/hash.ts";
import { type CodeSymbol, type ExpressionId, Flag, meaningOfKind, mix } from "../code.ts";
import { type Definition, FILE_KEY } from "../facts.ts";
import type { NewDefinition, ScopeDraft, SymbolDraft } from "./drafts.ts";
import type { Arity } from "./kinds.ts";
import { firstParagraph, oneLine } from "./text.ts";

/** The keys of one file's symbols and scopes. */
export class Keys {
  private readonly repeats = new Map<number, number>();

  /** Namesakes are numbered in the order of the text. */
  unique(wanted: number): number {
    let key = wanted;
    for (let repeat = this.repeats.get(wanted) ?? 0; key === FILE_KEY || this.repeats.has(key); ) {
      key = mix(wanted, ++repeat);
      this.repeats.set(wanted, repeat);
    }
    this.repeats.set(key, 0);
    return key;
  }
}

export function newSymbol(
  kind: SymbolDraft["kind"],
  key: number,
  index: number,
  expression: ExpressionId,
): SymbolDraft {
  return { index, key, kind, expression, definition: undefined, code: {}, inferred: [], firstUse: 0, endOfUses: 0 };
}

export function newDefinition(given: NewDefinition, scope: ScopeDraft, keys: Keys): Definition {
  const { name, kind, line } = given;
  const extended = scope.kept?.kind === "extension" && scope.kept.name !== "*" ? scope.kept.name : undefined;
  const parent = scope.named?.definition;
  const owner = extended ?? parent?.qualifiedName;
  const qualifiedName = owner ? `${owner}.${name}` : name;
  const definition: Definition = {
    key: keys.unique(mix(hash32(qualifiedName), meaningOfKind(kind))),
    parent: parent?.key ?? FILE_KEY,
    name,
    qualifiedName,
    kind,
    line,
    firstLine: given.firstLine ?? line,
    lastLine: given.lastLine ?? line,
    signature: oneLine(given.signature),
    exported: given.exported ?? false,
  };
  if (given.doc) definition.doc = firstParagraph(given.doc);
  return definition;
}

/** Gives its position. */
export function addParameter(code: CodeSymbol, name: string, value: ExpressionId, arity: Arity): number {
  code.parameters ??= [];
  code.parameterNames ??= [];
  code.parameterNames.push(name);
  if (arity) code.optional = (code.optional ?? 0) + 1;
  if (arity === "variadic") code.flags = (code.flags ?? 0) | Flag.variadic;
  return code.parameters.push(value) - 1;
}
