// The calls in a Ruby class's body, such as `has_many :votes`, that define or name its methods.
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../../languages/code.ts";
import type { Builder } from "../../languages/reading/builder.ts";
import type { ScopeDraft, SymbolDraft } from "../../languages/reading/drafts.ts";
import { constantNamed } from "../../languages/ruby/names.ts";
import { callsOf, type DraftCall, entriesOf, itemsOf, stringsOf } from "./drafts.ts";

/** How far below a call's name its arguments are sought. */
const MOST_LINES = 12;

export class Macro {
  readonly options: Map<string, ExpressionId>;
  /** The class, and an instance of it. */
  readonly type: ExpressionId;
  readonly instance: ExpressionId;

  constructor(
    private readonly builder: Builder,
    readonly call: DraftCall,
    private readonly scope: ScopeDraft,
    private readonly lines: string[],
  ) {
    this.options = entriesOf(builder, ...call.args);
    this.type = scope.named?.expression ?? UNKNOWN;
    this.instance = builder.instance(this.type);
  }

  /** The symbols and strings among its arguments, or in one of its options. */
  names(option?: string): string[] {
    const { builder } = this;
    const given = option ? [this.options.get(option)] : this.call.args;
    return given.flatMap((id) => itemsOf(builder, id)).flatMap((id) => stringsOf(builder, id));
  }

  isSet(option: string): boolean {
    const value = this.builder.at(this.options.get(option) ?? UNKNOWN);
    return value[0] === Op.builtin && value[1] === "true";
  }

  constant(written: string): ExpressionId {
    const { builder } = this;
    const outer = builder.scope;
    builder.scope = this.scope;
    const constant = constantNamed(builder, written);
    builder.scope = outer;
    return constant;
  }

  /** Defines a method. Each of `bindings` starts with "#" for instances, or with "." for the class. */
  define(name: string, bindings: string[], spelt = name): SymbolDraft {
    const { builder, scope } = this;
    const signature = this.lines[this.call.line - 1] ?? "";
    const line = this.lineOf(spelt);
    const symbol = builder.define({ name, kind: "method", line, signature, exported: true, bindAs: false, scope });
    for (const binding of bindings) builder.bind(binding, symbol.expression, Meaning.function, scope);
    return symbol;
  }

  hasBinding(binding: string): boolean {
    return this.scope.kept?.names.includes(binding) ?? false;
  }

  /** Records that the framework calls a method, and gives the result. */
  calls(owner: ExpressionId, name: string, from = this.call.owner): ExpressionId {
    const call = this.builder.call(this.builder.member(owner, name, Meaning.function), [], 0);
    this.builder.uses.push(Use.calls, call, from, this.lineOf(name));
    return call;
  }

  references(target: ExpressionId, spelt: string, from = this.call.owner): void {
    this.builder.uses.push(Use.references, target, from, this.lineOf(spelt));
  }

  private lineOf(word: string): number {
    const first = this.call.line;
    const spells = (line: string) =>
      line
        .replace(/#.*/, "")
        .split(/[^\w?!]+/)
        .includes(word);
    return first + Math.max(0, this.lines.slice(first - 1, first + MOST_LINES).findIndex(spells));
  }
}

export function macrosOf(builder: Builder, text: string, names: RegExp): Macro[] {
  const calls = callsOf(builder, names);
  if (calls.length === 0) return [];
  const lines = text.split("\n");
  const bodies = new Map<number | undefined, ScopeDraft>();
  for (const scope of builder.scopes)
    if (scope.kept && !bodies.has(scope.named?.index)) bodies.set(scope.named?.index, scope);
  return calls.flatMap((call) => {
    const scope = bodies.get(call.owner);
    const receiver = builder.at(call.receiver ?? UNKNOWN);
    // In a block, `self` is the class or an instance.
    const self = receiver[0] === Op.union ? receiver[1] : call.receiver;
    return scope && self === scope.named?.expression ? new Macro(builder, call, scope, lines) : [];
  });
}
