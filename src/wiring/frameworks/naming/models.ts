// Keeps what ORMs are told in places that readers pass over, as annotations and as offers to other files.
import { snakeCase } from "../../../base/words.ts";
import { type ExpressionId, Op, UNKNOWN, Use } from "../../../languages/code.ts";
import { capitalised } from "../../../languages/components/names.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../../languages/reading/drafts.ts";
import { HOLE } from "../../findings.ts";
import { argumentsOf, callsOf, nameOf, resultsOf, stringOf, symbolOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { ASSIGNED, COLUMN_NAME, DEFAULT_TABLE_NAME, MODEL, TABLE_NAME } from "../../toolkit/tables/topics.ts";

function annotate(builder: Builder, { code }: SymbolDraft, name: string, args: ExpressionId[]): void {
  code.decorators = [...(code.decorators ?? []), builder.call(builder.member(UNKNOWN, name), args, 0)];
}

function offerEntities(builder: Builder): void {
  for (const { definition, code, expression } of builder.symbols)
    if (definition && code.decorators?.some((id) => nameOf(builder, id) === "Entity"))
      builder.offer(MODEL, definition.name, expression);
}

const ASSIGNMENT = /[.>](\w+)\s*(?:\+\+|--|(?:[-+*.]|\|\||\?\?)?=(?![=>]))/g;
const LONGEST_LINE = 200;

/** A reader does not say which members are assigned to. */
function noteAssignments(builder: Builder, text: string): void {
  const { uses } = builder;
  const lines = text.split("\n");
  for (let at = uses.length - 4; at >= 0; at -= 4) {
    const [id = UNKNOWN, owner = -1, line = 0] = uses[at] === Use.references ? uses.slice(at + 1, at + 4) : [];
    const member = builder.at(id);
    if (member[0] !== Op.member) continue;
    const assignments = lines[line - 1]?.slice(0, LONGEST_LINE).matchAll(ASSIGNMENT) ?? [];
    if ([...assignments].some(([, name]) => name === member[1].replace("$", "")))
      uses.push(Use.observed, builder.member(id, ASSIGNED), owner, line);
  }
}

const FIELD_MAKERS = /^(Column|mapped_column|[rR]elationship|\w*Field|\w*ForeignKey)$/;

function python(builder: Builder, _: string, text: string): void {
  if (/\.(save|commit|flush)\(/.test(text)) noteAssignments(builder, text);
  if (!/\b(sqlalchemy|sqlmodel|db\.Model|django\.(contrib\.gis\.)?db)\b/.test(text)) return;
  const made = new Map(callsOf(builder, FIELD_MAKERS).map((call) => [call.line, call]));
  const fields = builder.symbols.flatMap(({ definition }) => (definition?.kind === "field" ? definition : []));
  const owners = new Set(fields.filter(({ line }) => made.has(line)).map(({ parent }) => parent));
  for (const symbol of builder.symbols) {
    const { kind, name = "", line = 0, signature = "" } = symbol.definition ?? {};
    const call = kind === "field" && !signature.startsWith("self.") ? made.get(line) : undefined;
    if (call) annotate(builder, symbol, call.name, call.args);
    else if (kind === "field" && /\bMapped\[/.test(signature)) annotate(builder, symbol, "mapped_column", []);
    else if (kind === "class" && /\btable\s*=\s*True/.test(signature)) annotate(builder, symbol, "table", []);
    if (kind === "class" && owners.has(symbol.key)) builder.offer(MODEL, name.toLowerCase(), symbol.expression);
  }
}

function go(builder: Builder, _: string, text: string): void {
  if (/\b(gorm|db):"/.test(text))
    for (const symbol of builder.symbols) {
      const tags = symbol.kind === "field" ? symbol.definition?.signature.matchAll(/\b(gorm|db):"([^"]*)/g) : undefined;
      for (const [, name = "", tag = ""] of tags ?? []) annotate(builder, symbol, name, [builder.string(tag)]);
    }
  for (const model of text.includes("AutoMigrate") ? callsOf(builder, /^AutoMigrate$/).flatMap(({ args }) => args) : [])
    builder.offer(MODEL, nameOf(builder, model), builder.typeOf(model));
}

function rust(builder: Builder, _: string, text: string): void {
  if (!/table_name|Identifiable/.test(text)) return;
  const lines = text.split("\n");
  for (const symbol of builder.symbols) {
    const { firstLine = 1, line = 0 } = symbol.definition ?? {};
    const attributes = lines.slice(firstLine - 1, line).join("\n");
    const byDefault = /derive\([^)]*\bIdentifiable/.test(attributes) && `${snakeCase(symbol.definition?.name ?? "")}s`;
    const [, name = "table_name", value = byDefault] =
      /#\[[^\]]*\b((?:table|column)_name)\s*=\s*"?(?:\w+::)*(\w+)/.exec(attributes) ?? [];
    if (!value) continue;
    symbol.code.decorators = symbol.code.decorators?.filter((id) => nameOf(builder, id) !== name);
    annotate(builder, symbol, name, [builder.string(value)]);
  }
}

function ruby(builder: Builder, _: string, text: string): void {
  // The reader makes no string of a heredoc.
  for (const [, , body = ""] of text.matchAll(
    /<<[~-]?["']?([A-Z_]*(?:SQL|QUERY)\w*|EO[A-Z]).*\n([\s\S]*?)(?:^[ \t]*\1$|$(?!\n))/gm,
  ))
    builder.string(body.replace(/#\{[^{}\n]*\}/g, HOLE));
  if (!/table_name|abstract_class/.test(text)) return;
  for (const { name, args, owner } of callsOf(builder, /^(table_name=|abstract_class=|primary_abstract_class)$/)) {
    const type = builder.symbols[owner];
    if (type?.kind === "class") annotate(builder, type, name, args);
  }
}

/** The `Order` of the `Entity<Order>(…)` or `EntityTypeBuilder<Order>` that a chain of calls starts from. */
function configuredType(builder: Builder, id: ExpressionId = UNKNOWN): ExpressionId {
  const expression = builder.at(id);
  const name = nameOf(builder, id);
  if (/^Owns|^Has(One|Many)/.test(name)) return UNKNOWN;
  if (expression[0] === Op.parameter) return configuredType(builder, builder.symbols[expression[1]]?.code.context);
  if (expression[0] === Op.index && /^Entity(TypeBuilder|`|$)/.test(name)) return expression[2] ?? UNKNOWN;
  if (expression[0] === Op.member) return configuredType(builder, expression[2]);
  const isWrapper = [Op.call, Op.select, Op.index, Op.instance].includes(expression[0]);
  return isWrapper ? configuredType(builder, expression[1] as ExpressionId) : UNKNOWN;
}

/** The `Property(o => o.Total)` or `Ignore(…)` in the chain of calls that ends with this one. */
function propertyChooser(builder: Builder, last: ExpressionId): ExpressionId | undefined {
  let call: ExpressionId | undefined = last;
  while (call && !/^(Property|Ignore)/.test(nameOf(builder, call))) {
    const callee = builder.at(builder.at(call)[1] as ExpressionId);
    const member = callee?.[0] === Op.select ? builder.at(callee[1]) : callee;
    call = builder.at(call)[0] === Op.call && member?.[0] === Op.member ? member[2] : undefined;
  }
  return call;
}

function csharp(builder: Builder, _: string, text: string): void {
  // A property that is computed has no column.
  const computed = new Set([...text.matchAll(/^[ \t]*public [^=(\n]* (\w+) =>/gm)].map(([, name]) => name));
  for (const symbol of computed.size > 0 ? builder.symbols : [])
    if (symbol.kind === "field" && computed.has(symbol.definition?.name)) annotate(builder, symbol, "NotMapped", []);
  if (!/DbSet<|\.Entity<|EntityTypeBuilder</.test(text)) return;
  const offerTable = (topic: string, type: ExpressionId, table: ExpressionId) =>
    type && builder.offer(topic, nameOf(builder, type), builder.tuple([type, table]));
  for (const { definition, code } of builder.symbols) {
    const isSet = definition?.kind === "field" && nameOf(builder, code.value).startsWith("DbSet");
    const type = isSet ? builder.at(builder.at(code.value ?? UNKNOWN)[1] as ExpressionId) : undefined;
    if (definition && type?.[0] === Op.index)
      offerTable(DEFAULT_TABLE_NAME, type[2] ?? UNKNOWN, builder.string(definition.name));
  }
  for (const { id, name, receiver, args } of callsOf(builder, /^(ToTable|HasColumnName|Ignore)$/)) {
    const type = configuredType(builder, receiver);
    if (name === "ToTable") offerTable(TABLE_NAME, type, args[0] ?? UNKNOWN);
    if (name === "ToTable" || !type) continue;
    const [chosen] = argumentsOf(builder, propertyChooser(builder, id));
    const field = stringOf(builder, chosen) ?? nameOf(builder, resultsOf(symbolOf(builder, chosen))[0]);
    const column = name === "Ignore" ? builder.string("") : (args[0] ?? UNKNOWN);
    if (field) builder.offer(COLUMN_NAME, `${nameOf(builder, type)}.${field}`, column);
  }
}

function typescript(builder: Builder, _: string, text: string): void {
  if (/\.(save|store)\(|BeanModel/.test(text)) noteAssignments(builder, text);
  if (text.includes("drizzle-orm"))
    for (const symbol of builder.symbols) {
      const [value] = resultsOf(symbol);
      if (symbol.definition && value && /[tT]able$/.test(nameOf(builder, value)))
        builder.offer(MODEL, symbol.definition.name, value);
    }
  if (!/equelize/.test(text)) return;
  // The reader keeps no boolean's value.
  for (const option of [...builder.expressions])
    if (option[0] === Op.named && /^(underscored|freezeTableName)$/.test(option[1]))
      option[2] = builder.string(String(new RegExp(`${option[1]}:\\s*true`).test(text)));
  for (const { id, name, args, receiver } of callsOf(builder, /^(define|init)$/)) {
    const model = name === "define" ? stringOf(builder, args[0]) : nameOf(builder, receiver);
    if (model) builder.offer(MODEL, capitalised(model), id);
  }
}

export const models: NamingUnit = {
  marks: {
    python,
    go,
    rust,
    ruby,
    csharp,
    typescript,
    jvm: offerEntities,
    php(builder, _, text) {
      offerEntities(builder);
      noteAssignments(builder, text);
    },
    prisma(builder) {
      for (const { definition, expression } of builder.symbols)
        if (definition?.kind === "struct") builder.offer(MODEL, definition.name.toLowerCase(), expression);
    },
  },
};
