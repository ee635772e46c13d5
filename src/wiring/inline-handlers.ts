import { type ExpressionId, LAST_ARGUMENT, Op, Use } from "../languages/code.ts";
import { FILE_KEY } from "../languages/facts.ts";
import type { Builder } from "../languages/reading/builder.ts";
import type { SymbolDraft } from "../languages/reading/drafts.ts";
import { oneLine } from "../languages/reading/text.ts";

const DEEPEST_WRAPPER = 4;

/** Makes definitions of handlers that have no name, so that a change reaches their own operation and no other. */
export class InlineHandlers {
  private lines: string[] | undefined;

  constructor(
    private readonly builder: Builder,
    private readonly text: string,
  ) {}

  nameEntries(id: ExpressionId, owner: SymbolDraft | undefined): void {
    const record = this.builder.at(id);
    if (record[0] !== Op.record) return;
    for (const entry of record.slice(1).map((item) => this.builder.at(item))) {
      if (entry[0] === Op.named) this.name(entry[2], entry[1], owner);
    }
  }

  /** Looks into wrappers such as `asyncHandler(…)` and `get(…).post(…)`. */
  name(id: ExpressionId, name: string, owner: SymbolDraft | undefined, depth = 0): void {
    const expression = this.builder.at(id);
    if (expression[0] === Op.symbol) this.define(this.builder.symbols[expression[1]] as SymbolDraft, name, owner);
    if (depth === DEEPEST_WRAPPER) return;
    let inner: ExpressionId[] = [];
    if (expression[0] === Op.call) inner = [expression[1], ...expression.slice(2).slice(-1)];
    else if (expression[0] === Op.record) inner = expression.slice(1);
    else if (
      expression[0] === Op.member ||
      (expression[0] === Op.named && ["handler", LAST_ARGUMENT].includes(expression[1]))
    )
      inner = [expression[2]];
    for (const part of inner) this.name(part, name, owner, depth + 1);
  }

  private define(symbol: SymbolDraft, name: string, owner: SymbolDraft | undefined): void {
    const line = symbol.code.anonymous?.[2];
    if (symbol.definition || symbol.kind !== "function" || !line) return;
    const { uses } = this.builder;
    let lastUse = line;
    for (let at = symbol.firstUse; at < symbol.endOfUses; at += 4) {
      if (uses[at + 2] === (owner?.index ?? -1)) uses[at + 2] = symbol.index;
      lastUse = Math.max(lastUse, uses[at + 3] as number);
    }
    this.lines ??= this.text.split("\n");
    const parent = owner?.definition;
    symbol.definition = {
      key: symbol.key,
      parent: parent?.key ?? FILE_KEY,
      name,
      qualifiedName: parent && parent.name !== "default" ? `${parent.qualifiedName}.${name}` : name,
      kind: "function",
      line,
      firstLine: line,
      lastLine: endOfBlock(this.lines, line, lastUse),
      signature: oneLine(this.lines[line - 1] ?? ""),
      exported: false,
    };
    uses.push(Use.references, symbol.expression, owner?.index ?? -1, line);
  }
}

/** Readers keep no end for a function without a name, so its indentation tells. */
function endOfBlock(lines: readonly string[], first: number, atLeast: number): number {
  const indent = (line: number) => lines[line - 1]?.search(/\S/) ?? 0;
  const isInside = (line: number) =>
    indent(line) < 0 || indent(line) > indent(first) || /^\s*\{\s*$/.test(lines[line - 1] ?? "");
  let last = atLeast;
  while (last < lines.length && isInside(last + 1)) last++;
  if (last > first && indent(last + 1) === indent(first) && /^\s*[})]/.test(lines[last] ?? "")) return last + 1;
  while (last > atLeast && indent(last) < 0) last--;
  return last;
}
