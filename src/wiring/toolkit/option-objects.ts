// Vue and its stores make one object of several: `this.total` may be a key of `data()`, of `computed` or of `methods`.
import { asPattern } from "../../base/words.ts";
import { type ExpressionId, Flag, Op } from "../../languages/code.ts";
import type { Builder } from "../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../languages/reading/drafts.ts";
import { entriesOf, itemsOf, resultsOf, stringOf, symbolOf } from "./drafts.ts";

/** How far a key may lie below the one before it. */
const MOST_LINES_BETWEEN = 200;

export class OptionObject {
  readonly options: Map<string, ExpressionId>;
  /** Entries that are added here become members. The later of two counts. */
  readonly members: ExpressionId[];
  private readonly holder: SymbolDraft | undefined;

  constructor(
    private readonly builder: Builder,
    private readonly lines: readonly string[],
    readonly id: ExpressionId,
  ) {
    this.options = entriesOf(builder, id);
    this.members = builder.at(id) as ExpressionId[];
    const functions = [...this.options.values()].flatMap((option) => [option, ...entriesOf(builder, option).values()]);
    const parent = functions.map((part) => symbolOf(builder, part)?.definition?.parent).find(Boolean);
    this.holder = builder.symbols.find(({ key, inferred }) => key === parent || inferred.includes(id));
  }

  /** Takes in the functions under an option. */
  lift(option: string, flags = 0): void {
    const { builder } = this;
    const group = this.options.get(option);
    if (!group) return;
    const record = builder.at(group);
    if (record[0] !== Op.record) {
      this.members.push(group);
      return;
    }
    for (const [name, value] of entriesOf(builder, group)) {
      const code = symbolOf(builder, value)?.code;
      if (code && flags) code.flags = (code.flags ?? 0) | flags;
      if (flags === Flag.getter && builder.at(value)[0] === Op.record) this.liftAccessors(name, value, record);
    }
    this.members.push(...record.slice(1));
    this.share(group);
  }

  /** Makes this object the `this` of the functions in another. */
  share(group: ExpressionId): void {
    const { builder, members } = this;
    const record = builder.at(group);
    if (record[0] !== Op.record) return;
    record.splice(1, record.length, this.id);
    // An expression cannot hold itself.
    const at = members.findIndex(
      (id, index) => index > 0 && builder.at(id)[0] === Op.named && builder.at(id)[2] === group,
    );
    if (at > 0) members.splice(at, 1);
  }

  /** Defines the keys of what an option is, or returns, as fields. Gives their entries. */
  fields(option: string, typeOf = (value: ExpressionId) => value): ExpressionId[] {
    const { builder, lines, holder } = this;
    const written = this.options.get(option);
    const maker = symbolOf(builder, written);
    const [object] = maker ? resultsOf(maker) : [written];
    const listed = itemsOf(builder, object).flatMap((item) => stringOf(builder, item) ?? []);
    const keys = [...entriesOf(builder, object), ...listed.map((name) => [name, 0] as const)];
    if (keys.length === 0) return [];
    const start = maker?.definition?.line ?? maker?.code.anonymous?.[2];
    let line =
      start ?? this.lineOf(option === "props" ? /\b(props\s*:|defineProps\b)/ : keyPattern(option), 1, lines.length);
    const entries = keys.map(([name, value]) => {
      line = this.lineOf(keyPattern(name), line, line + MOST_LINES_BETWEEN);
      const scope = { ...builder.fileScope, named: holder };
      const signature = lines[line - 1]?.replace(/[,{]\s*$/, "") ?? name;
      const exported = holder?.definition?.exported;
      const field = builder.define({ name, kind: "field", line, signature, exported, bindAs: false, scope });
      field.code.value = typeOf(value);
      return builder.named(name, field.expression);
    });
    this.members.push(...entries);
    return entries;
  }

  /** `name: { get() {…}, set() {…} }` stands under its own name, and not under "get". */
  private liftAccessors(name: string, accessors: ExpressionId, group: ExpressionId[]): void {
    const { builder } = this;
    const parts = entriesOf(builder, accessors);
    const getter = symbolOf(builder, parts.get("get"));
    for (const [key, value] of parts) {
      const definition = symbolOf(builder, value)?.definition;
      if (!definition) continue;
      definition.qualifiedName = definition.qualifiedName.slice(0, -key.length) + name;
      definition.name = name;
    }
    if (getter) getter.code.flags = Flag.getter;
    const at = group.findIndex((id, index) => index > 0 && builder.at(id)[2] === accessors);
    if (at > 0) group[at] = builder.named(name, getter?.expression ?? 0);
    this.share(accessors);
  }

  /** Expressions keep no lines, so a key is sought in the text. */
  private lineOf(pattern: RegExp, first: number, last: number): number {
    for (let line = first; line <= Math.min(last, this.lines.length); line++) {
      if (pattern.test(this.lines[line - 1] as string)) return line;
    }
    return first;
  }
}

const keyPattern = (name: string): RegExp => new RegExp(`(^|[{,[])\\s*["']?${asPattern(name)}["']?\\s*([:,\\]}]|$)`);
