// Notes, while a file is read, what linking could no longer tell.
import { isGenerated, isTest } from "../base/file-roles.ts";
import { type Expression, type ExpressionId, Op, Use } from "../languages/code.ts";
import type { Builder } from "../languages/reading/builder.ts";
import { familyOf } from "../languages/traits.ts";
import { HOLE } from "./findings.ts";
import { noteForwards } from "./forwards.ts";
import type { Outline } from "./framework.ts";
import { InlineHandlers } from "./inline-handlers.ts";
import { appliesEverywhere, hasAny, type Rules, rulesOf, type Unit } from "./rules.ts";
import { keepStrings } from "./strings.ts";
import { calledName } from "./toolkit/calls.ts";

export function markFile(builder: Builder, fileName: string, text: string): void {
  builder.isGenerated = isGenerated(fileName, text);
  const rules = rulesOf(familyOf(builder.language));
  const imports = importsOf(builder);
  const marked = new Set(rules.units.filter(({ appliesTo }) => hasAny(imports, appliesTo.imports)));
  const calls: [call: ExpressionId, name: string, owner: number][] = [];
  const { uses, expressions } = builder;
  for (let at = 0; at < uses.length; at += 4) {
    const [use, id = 0] = [uses[at], uses[at + 1]];
    if (use === Use.observed && !isWantedSubscript(builder, rules, id)) uses[at + 1] = 0;
    if (use !== Use.calls) continue;
    const name = calledName(expressions, builder.at(id));
    for (const { unit, entry } of rules.telltales(name)) if (entry(outlineOf(builder, id))) marked.add(unit);
    if (rules.handlers(name).length + rules.blocks(name).length > 0) calls.push([id, name, uses[at + 2] as number]);
  }
  builder.marks.push(...[...marked].map(({ name }) => name));
  builder.keepsValuesApart = [...marked].some(({ routers }) => routers);

  // The path and the manifests are not known yet.
  const mayApply = (unit: Unit) =>
    marked.has(unit) || appliesEverywhere(unit) || Boolean(unit.appliesTo.dependencies ?? unit.appliesTo.files);
  const inline = isTest(fileName) ? undefined : new InlineHandlers(builder, text);
  for (const [id, name, owner] of calls) {
    const args = builder.at(id).slice(2) as ExpressionId[];
    if (rules.blocks(name).some(({ unit }) => mayApply(unit))) noteBlock(builder, id, args);
    for (const { unit, entry } of inline ? rules.handlers(name) : []) {
      if (!mayApply(unit)) continue;
      const outline = outlineOf(builder, id);
      if (entry === "entries") inline?.nameEntries(args[1] ?? 0, builder.symbols[owner]);
      else if (entry(outline))
        inline?.name(args.at(-1) ?? 0, `${name} ${outline.label || "/"} handler`, builder.symbols[owner]);
    }
  }
  if (!builder.isGenerated) noteForwards(builder);
  keepStrings(
    builder,
    text,
    rules.units.flatMap((unit) => (unit.strings && mayApply(unit) ? unit.strings.matching : [])),
  );
}

/** The modules that a file names, each also with the members that are taken from it. */
function importsOf({ expressions }: Builder): string[] {
  const spelled = new Map<ExpressionId, string>();
  for (const [id, expression] of expressions.entries()) {
    // Readers may start a specifier with a word of their own, as in "extern axum".
    if (expression[0] === Op.module) spelled.set(id, expression[1].replace(/^\w+ /, ""));
    if (expression[0] !== Op.member) continue;
    const owner = spelled.get(expression[2]);
    if (owner !== undefined) spelled.set(id, owner ? `${owner}.${expression[1]}` : expression[1]);
  }
  return [...new Set(spelled.values())];
}

const nameOf = (expression: Expression): string =>
  expression[0] === Op.name || expression[0] === Op.member ? expression[1] : "";

/** Most subscripts are of lists. One stays if its key is a literal, or if a rule names its owner. */
function isWantedSubscript(builder: Builder, rules: Rules, id: ExpressionId): boolean {
  // An attribute in a template, or the key of an object.
  if (builder.at(id)[0] === Op.member) return true;
  if (builder.at(id)[0] === Op.named) return !builder.isGenerated;
  // A row of a table, whose type is left out.
  if (builder.at(id)[0] === Op.construct) return true;
  const [owner, key] = builder
    .at(id)
    .slice(-2)
    .map((part) => builder.at(part as ExpressionId)) as [Expression, Expression];
  const name = nameOf(owner[0] === Op.instance ? builder.at(owner[1]) : owner);
  return rules.members(name).some(({ takesAnyName }) => !takesAnyName || key[0] === Op.string);
}

function outlineOf(builder: Builder, id: ExpressionId): Outline {
  const call = builder.at(id);
  const callee = builder.at(call[1] as ExpressionId);
  const receiver = callee[0] === Op.member ? nameOf(builder.at(callee[2])) : "";
  return { label: labelOf(builder, call), receiver, argumentCount: call.length - 2 };
}

function labelOf(builder: Builder, call: Expression): string | undefined {
  const texts = (call.slice(2, 4) as ExpressionId[]).flatMap((id) => {
    const argument = builder.at(id);
    const entries = argument[0] === Op.record ? argument.slice(1).map((entry) => builder.at(entry)) : [];
    const url = entries.find((entry) => entry[0] === Op.named && (entry[1] === "url" || entry[1] === "path"));
    const value = url?.[0] === Op.named ? builder.at(url[2]) : argument;
    if (value[0] !== Op.template) return value[0] === Op.string ? [value[1]] : [];
    const parts = value.slice(1).map((part) => builder.at(part));
    return [parts.map((part) => (part[0] === Op.string ? part[1] : HOLE)).join("")];
  });
  const callee = builder.at(call[1] as ExpressionId);
  if (texts.length > 0 || callee[0] !== Op.member) return texts.find((text) => text.includes("/")) ?? texts[0];
  const earlier = builder.at(callee[2]);
  return earlier[0] === Op.call ? labelOf(builder, earlier) : undefined;
}

/** Pairs each call in a block with the call that the block is passed to. Inner blocks end, and so come, first. */
function noteBlock(builder: Builder, call: ExpressionId, args: ExpressionId[]): void {
  const last = builder.at(args.at(-1) ?? 0);
  const block = last[0] === Op.named ? builder.at(last[2]) : last;
  const symbol = block[0] === Op.symbol ? builder.symbols[block[1]] : undefined;
  const { uses } = builder;
  for (let at = symbol?.firstUse ?? 0; at < (symbol?.endOfUses ?? 0); at += 4) {
    if (uses[at] === Use.calls) uses.push(Use.observed, builder.tuple([uses[at + 1] as ExpressionId, call]), -1, 0);
  }
}
