// Reads a view or a component of Razor as the class that its compiler makes.
import { Op, Use } from "../code.ts";
import { readCSharp } from "../csharp/reader.ts";
import { FILE_KEY } from "../facts.ts";
import type { Builder, Reader } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { Regions } from "../reading/regions.ts";
import { RazorText, TAG } from "./markup.ts";
import { CODE_BEHIND, COMPONENT } from "./topics.ts";

const MARKUP_METHOD = "RazorMarkup__";

export const readRazor: Reader = async (builder, text, fileName) => {
  const razor = new RazorText(text);
  try {
    razor.markup(0);
  } finally {
    const name = fileName.replace(/\..*/, "").replace(/\W|^(?=\d)/g, "_") || "_";
    await classOf(razor, new Regions(text), name).read(builder, readCSharp, "razor.cs");
    settle(builder, name, fileName.endsWith(".razor"));
  }
};

function classOf({ directives, members, statements }: RazorText, regions: Regions, name: string): Regions {
  const written = (...words: string[]) => directives.filter(([word, rest]) => words.includes(word) && rest);
  // What these files import holds for all the files below them.
  const using = /^_(View)?Imports$/.test(name) ? "global using" : "using";
  for (const [, rest, at] of written("using", "namespace")) regions.add(`${using} ${rest};`, at);
  regions.add(`class ${name}`, 0);
  for (const [index, [, rest, at]] of written("inherits", "implements").entries())
    regions.add(`${index > 0 ? "," : ":"} ${rest}`, at);
  regions.add("{", 0);
  for (const [word, rest, at] of written("inject", "model"))
    regions.add(word === "model" ? `${rest} Model;` : `${rest};`, at);
  for (const [code, at] of members) regions.add(code, at);
  regions.add(`async void ${MARKUP_METHOD}() {`, 0);
  for (const [, rest, at] of written("layout")) regions.add(`_ = new ${TAG}${rest.replace(/.*\./, "")}();`, at);
  for (const [code, at] of statements) regions.add(code, at);
  regions.add("} }", regions.text.length);
  return regions;
}

/** The namespace depends on the project, so the class is found by its tag or its path and never by its name. */
function settle(builder: Builder, name: string, isComponent: boolean): void {
  const type = builder.symbols.find(({ definition, kind }) => definition?.name === name && kind === "class");
  if (!type?.definition) return;
  for (const { kept } of builder.scopes) {
    const at = kept?.kind === "namespace" ? kept.names.indexOf(name) : -1;
    if (kept && at >= 0) kept.names[at] = `<${name}>`;
    // As a part of a class, it sees what is private to the other part.
    if (kept?.owner === type.index) kept.name = `<${name}>`;
  }
  for (const expression of builder.expressions) {
    if (expression[0] === Op.name && expression[1].startsWith(TAG))
      expression.splice(0, 4, Op.provided, expression[1].slice(TAG.length), COMPONENT);
  }
  const isShown = isComponent && !name.startsWith("_");
  for (const symbol of builder.symbols) {
    const isGlue = symbol.definition?.name === MARKUP_METHOD || (!isComponent && symbol.definition?.name === "Model");
    if (isGlue) hide(builder, symbol, isShown ? type : undefined);
  }
  if (!isShown) {
    hide(builder, type, undefined);
    return;
  }
  Object.assign(type.definition, { signature: `<${name}>`, exported: true });
  builder.offer(COMPONENT, name, type.expression);
  const behind = builder.provided(CODE_BEHIND, name);
  type.code.bases = [behind, ...(type.code.bases ?? [])];
  builder.uses.push(Use.references, behind, type.index, 1);
}

/** Takes away a definition that the file does not spell. What it used, its owner or the file then uses. */
function hide({ uses, symbols }: Builder, symbol: SymbolDraft, owner: SymbolDraft | undefined): void {
  for (let at = 2; at < uses.length; at += 4) if (uses[at] === symbol.index) uses[at] = owner?.index ?? -1;
  for (const { definition } of symbols)
    if (definition?.parent === symbol.key) definition.parent = owner?.key ?? FILE_KEY;
  if (symbol.kind === "field") return;
  symbol.code.anonymous = [symbol.kind === "class" ? "class" : "function", symbol.key, 1];
  symbol.definition = undefined;
}
