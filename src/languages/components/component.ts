// What Vue, Svelte and Astro share. A file's scripts and its markup become one script, with the markup as a last
// function in which a tag is a call. The whole file is one symbol, its default export, and owns what the script defines.
import { type ExpressionId, Meaning, Op, Use } from "../code.ts";
import { type Definition, FILE_KEY } from "../facts.ts";
import { Unclosed } from "../markup/brackets.ts";
import { attributeOf, type Tag } from "../markup/walk.ts";
import type { Builder } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { Regions } from "../reading/regions.ts";
import { readScript } from "../typescript/reader.ts";
import { UNWRAPPED } from "./names.ts";

const MARKUP_PARAMETER = "markup$";

export class ComponentScript {
  private readonly regions: Regions;
  private readonly markup: [code: string, offset: number][] = [];
  private dialect = "js";

  constructor(
    private readonly builder: Builder,
    readonly text: string,
  ) {
    this.regions = new Regions(text);
  }

  /** A `<script>`, unless it holds data. */
  scriptElement(tag: Tag, end: number): void {
    if (/json/.test(attributeOf(tag, "type")?.value ?? "")) return;
    const written = attributeOf(tag, "lang")?.value;
    if (written?.startsWith("t")) this.script(tag.end, end, written === "tsx" ? "tsx" : "ts");
    else this.script(tag.end, end);
  }

  script(start: number, end: number, dialect = this.dialect): void {
    this.dialect = dialect;
    this.regions.copy(start, end);
    this.regions.add(";", end);
  }

  topLevel(code: string, offset: number): void {
    this.regions.add(code, offset);
  }

  /** Code that stands for markup. It is indented, so that a syntax error costs its line and not the whole function. */
  add(code: string, offset: number): void {
    this.markup.push([` ${code}`, offset]);
  }

  /** `before` and `after` stand around code of the file's own, which may end in a comment. */
  around(before: string, code: string, after: string, offset: number): void {
    if (code.trim()) this.add(`${before}${code}${code.includes("//") ? "\n " : ""}${after}`, offset);
  }

  expression(code: string, offset: number): void {
    this.around("(", code, ");", offset);
  }

  /** Runs the walk that fills it. What was found before code that never ends is kept. */
  collect(walk: () => void): void {
    try {
      walk();
    } catch (error) {
      if (!(error instanceof Unclosed)) throw error;
      this.builder.problem = `Could not be read to its end: ${error.message}`;
    }
  }

  /** Gives the component, and the first expression that its markup made. */
  async read(fileName: string): Promise<{ component: SymbolDraft; firstOfMarkup: ExpressionId }> {
    const { builder, regions, text } = this;
    regions.add(`void (async (${MARKUP_PARAMETER}, $event) => {`, this.markup[0]?.[1] ?? 0);
    for (const [code, offset] of this.markup) regions.add(code, offset);
    regions.add("});", text.length);
    await regions.read(builder, readScript, `component.${this.dialect}`);
    const markup = builder.symbols.findLast(({ code }) => code.parameterNames?.[0] === MARKUP_PARAMETER);
    const firstOfMarkup = markup?.expression ?? builder.expressions.length;
    return { component: defineComponent(builder, fileName, regions.lineAt(text.length - 1)), firstOfMarkup };
  }
}

function defineComponent(builder: Builder, fileName: string, lastLine: number): SymbolDraft {
  const name = fileName.slice(0, fileName.lastIndexOf("."));
  const exports = builder.exportScope();
  const { names = [], values = [] } = exports.kept ?? {};
  const at = names.lastIndexOf("default");
  const exported = builder.at(values[at] ?? 0);
  const written = builder.symbols.find(
    ({ definition, index, kind }) =>
      definition &&
      (exported[0] === Op.symbol ? index === exported[1] : kind === "class" && definition.name === exported[1]),
  );
  const heading = { line: 1, firstLine: 1, lastLine, signature: `<${name}>`, exported: true };
  const component = written ?? builder.define({ ...heading, name, kind: "component", bindAs: false });
  const definition = component.definition as Definition;
  const oldPrefix = `${definition.qualifiedName}.`;
  if (component.kind !== "class") {
    component.kind = "component";
    Object.assign(definition, heading, { name, qualifiedName: name, kind: "component" });
  } else Object.assign(definition, { firstLine: 1, lastLine });
  if (at < 0) builder.bind("default", component.expression, Meaning.any, exports);
  else if (!written) component.inferred.push(...values.splice(at, 1, component.expression));

  for (const { definition: part } of builder.symbols) {
    if (!part || part === definition) continue;
    const rest = written && part.qualifiedName.startsWith(oldPrefix) ? oldPrefix.length : 0;
    part.qualifiedName = `${definition.name}.${part.qualifiedName.slice(rest)}`;
    if (part.parent === FILE_KEY) part.parent = definition.key;
  }
  const { uses } = builder;
  for (let use = 0; use < uses.length; use += 4) {
    if (uses[use + 2] === -1 && uses[use] !== Use.imports) uses[use + 2] = component.index;
  }
  return component;
}

/** Lets the code from an expression on see through refs and stores to what they hold. */
export function unwrapFrom(builder: Builder, first: ExpressionId): void {
  for (const expression of builder.expressions.slice(first)) {
    if (expression[0] === Op.member || expression[0] === Op.operator)
      expression[2] = builder.operator(UNWRAPPED, expression[2]);
  }
}
