// Reads Terraform: the blocks of a module, and the chains of names by which they use each other.
import { lineFinder } from "../../idl/lines.ts";
import { type ExpressionId, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import { endOf, Unclosed } from "../markup/brackets.ts";
import { matchAt } from "../markup/walk.ts";
import type { Builder, Reader } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";

const BLANKS = /(?:\s|(?:#|\/\/).*)*/y;
const BLOCK = /([\w-]+)((?:[ \t]+"?[\w-]+"?)*)[ \t]*\{/y;
const ATTRIBUTE = /([\w-]+)[ \t]*=[ \t]*/y;
const PART = /["()[\]{}\n#]|\/[/*]|<<-?(\w+)\n|(?<![\w.-])[a-zA-Z_][\w-]*(?:\.[a-zA-Z_][\w-]*)+/g;
const STRING_PART = /\\.|[$%]{2}\{|[$%]\{|"/gs;
/** After `module.name`, past an index or a splat. */
const OUTPUT = /(?:\[[^\]\n]*\]|\.\*)\.([a-zA-Z_][\w-]*)/y;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
/** By block: how it is named, and the word before its labels. */
const BLOCKS = new Map<string, [kind: DefinitionKind, prefix: string[]]>([
  ["variable", ["variable", ["var"]]],
  ["output", ["constant", ["output"]]],
  ["module", ["component", ["module"]]],
  ["resource", ["component", []]],
  ["data", ["component", ["data"]]],
  ["ephemeral", ["component", ["ephemeral"]]],
]);

export const readTerraform: Reader = (builder, text, fileName) => {
  builder.openNamespace("");
  const reader = new TerraformReader(builder, text);
  reader.body((name, line) => {
    if (fileName.endsWith(".tfvars")) builder.reference(builder.name(`var.${name}`), line);
    reader.expression("\n");
  });
};

class TerraformReader {
  private at = 0;
  private depth = 0;
  private readonly lineAt: (offset: number) => number;

  constructor(
    private readonly builder: Builder,
    private readonly text: string,
  ) {
    this.lineAt = lineFinder(text);
  }

  /** Reads blocks and attributes to the end of the block around them. `attribute` reads each value. */
  body(attribute: (name: string, line: number) => void = () => this.expression("\n")): void {
    const { text } = this;
    const start = this.at;
    for (this.skipBlanks(); text[this.at] !== (this.depth > 0 ? "}" : undefined); this.skipBlanks()) {
      if (this.at >= text.length) throw new Unclosed(text, start);
      const line = this.lineAt(this.at);
      const [heading, type = "", labels = ""] = this.skip(BLOCK) ?? [];
      const name = heading ? undefined : this.skip(ATTRIBUTE)?.[1];
      if (heading) this.block(type, labels.match(/[\w-]+/g) ?? [], heading.slice(0, -1), line);
      else if (name) attribute(name, line);
      else {
        this.builder.problem ??= `Syntax error on line ${line}; the code around it was read`;
        this.at = text.indexOf("\n", this.at) + 1 || text.length;
      }
    }
    this.at++;
  }

  /** Up to and past `closer`. A line's end closes an attribute's value, and so does the brace of its block. */
  expression(closer: string): void {
    const { text } = this;
    const start = this.at;
    for (let part = matchAt(PART, text, start); part; part = matchAt(PART, text, this.at)) {
      const { 0: sign, 1: documentEnd, index } = part;
      this.at = index + sign.length;
      if (sign === "}" && closer === "\n") this.at--;
      if (sign === closer || (sign === "}" && closer === "\n")) return;
      if (documentEnd) this.hereDocument(documentEnd, index);
      else if (sign === '"') this.string(text.length);
      else if (sign === "/*") this.at = endOf(text, "*/", index) + 2;
      else if (sign === "#" || sign === "//") this.skip(/.*/y);
      else if (sign.length > 1) this.chain(sign.split("."), this.lineAt(index));
      else if (CLOSERS[sign]) this.expression(CLOSERS[sign]);
    }
    this.at = text.length;
    if (closer !== "\n") throw new Unclosed(text, start);
  }

  private skip(pattern: RegExp): RegExpExecArray | null {
    const match = matchAt(pattern, this.text, this.at);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  private skipBlanks(): void {
    for (this.skip(BLANKS); this.text.startsWith("/*", this.at); this.skip(BLANKS))
      this.at = endOf(this.text, "*/", this.at) + 2;
  }

  private block(type: string, labels: string[], signature: string, line: number): void {
    const [kind, prefix = []] = (this.depth === 0 && BLOCKS.get(type)) || [];
    const isLocals = type === "locals" && this.depth === 0;
    this.depth++;
    if (isLocals) {
      this.body((name, at) =>
        this.define(["local", name], "constant", `${name} = ${this.restOfLine()}`, at, () => this.expression("\n")),
      );
    } else if (kind && labels.length > 0)
      this.define([...prefix, ...labels], kind, signature, line, (symbol) => this.ownBody(symbol, type));
    else this.body();
    this.depth--;
  }

  private restOfLine(): string {
    return matchAt(/.{0,160}/y, this.text, this.at)?.[0] ?? "";
  }

  private define(
    names: string[],
    kind: DefinitionKind,
    signature: string,
    line: number,
    read: (symbol: SymbolDraft) => void,
  ): void {
    const { builder } = this;
    const symbol = builder.define({
      name: names.join("."),
      kind,
      line,
      signature,
      exported: /^(var|output)$/.test(names[0] ?? ""),
    });
    builder.open(symbol);
    try {
      read(symbol);
    } finally {
      builder.close();
      Object.assign(symbol.definition ?? {}, { name: names.at(-1), lastLine: this.lineAt(this.at - 1) });
    }
  }

  /** The attributes of a `module` block set the variables of the folder that it names. */
  private ownBody({ definition, code }: SymbolDraft, type: string): void {
    const { builder } = this;
    const given: [name: string, line: number][] = [];
    let source: ExpressionId = UNKNOWN;
    this.body((name, line) => {
      const literal = /^"([^"]*)"/.exec(this.restOfLine())?.[1];
      if (name === "description" && definition && literal) definition.doc = literal;
      if (type === "module" && name === "source" && literal?.startsWith(".")) {
        source = builder.module(literal);
        builder.use(Use.imports, source, line);
      } else given.push([name, line]);
      this.expression("\n");
    });
    code.value = source;
    for (const [name, line] of source ? given : []) builder.reference(builder.member(source, `var.${name}`), line);
  }

  private chain(names: string[], line: number): void {
    const { builder } = this;
    const [first = ""] = names;
    const length = first === "data" || first === "ephemeral" ? 3 : 2;
    if (length === 2 && !/^(var|local|module)$|_/.test(first)) return;
    const named = builder.reference(builder.name(names.slice(0, length).join(".")), line);
    const output = first === "module" ? (names[2] ?? matchAt(OUTPUT, this.text, this.at)?.[1]) : undefined;
    if (output) builder.reference(builder.member(builder.call(named, [], 0), `output.${output}`), line);
  }

  /** To its closing quote, or for a here-document up to `end`. */
  private string(end: number): void {
    const { text } = this;
    const start = this.at;
    for (
      let part = matchAt(STRING_PART, text, start);
      part && part.index < end;
      part = matchAt(STRING_PART, text, this.at)
    ) {
      this.at = part.index + part[0].length;
      if (part[0] === '"' && end === text.length) return;
      if (part[0] === "${" || part[0] === "%{") this.expression("}");
    }
    if (end === text.length) throw new Unclosed(text, start);
  }

  private hereDocument(word: string, start: number): void {
    const closing = matchAt(new RegExp(`^[ \\t]*${word}[ \\t]*$`, "gm"), this.text, this.at);
    if (!closing) throw new Unclosed(this.text, start);
    if (this.text.slice(this.at, closing.index).includes("{")) this.string(closing.index);
    this.at = Math.max(this.at, closing.index + closing[0].length);
  }
}
