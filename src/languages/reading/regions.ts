// A file may hold regions of another language: a component's script, a template's expressions, a notebook's cells.
// Its reader collects them into one text, with whatever code has to stand between them, and hands that to the other
// language's reader. Every line of that text knows the line of the file that it came from, and all that was read is
// moved there afterwards.
//
//   <li v-for="item in items">{{ label(item) }}</li>       for (const item of items) {     // line 7
//                                                          label(item);                    // line 7
//                                                          }

import { lineFinder } from "../../idl/lines.ts";
import type { Builder, Reader } from "./builder.ts";

export class Regions {
  readonly lineAt: (offset: number) => number;
  private readonly parts: string[] = [];
  /** For each line of the collected text, its line in the file. */
  private readonly trueLines: number[] = [];
  private readonly lastLine: number;

  constructor(readonly text: string) {
    this.lineAt = lineFinder(text);
    this.lastLine = this.lineAt(Math.max(0, text.length - 1));
  }

  /** Adds code that stands for the text at `offset`, on a line of its own. Its further lines follow the file's. */
  add(code: string, offset: number): void {
    let line = this.lineAt(offset);
    this.parts.push(code);
    this.trueLines.push(Math.min(line, this.lastLine));
    for (let at = code.indexOf("\n"); at >= 0; at = code.indexOf("\n", at + 1)) {
      this.trueLines.push(Math.min(++line, this.lastLine));
    }
  }

  /** Adds a part of the file as it is. */
  copy(start: number, end: number): void {
    this.add(this.text.slice(start, end), start);
  }

  /** `fileName` is one that the reader knows, since it may take its dialect from that. */
  async read(builder: Builder, reader: Reader, fileName: string): Promise<void> {
    const ownProblem = builder.problem;
    const firstSymbol = builder.symbols.length;
    const firstUse = builder.uses.length;
    try {
      await reader(builder, `${this.parts.join("\n")}\n`, fileName);
    } finally {
      this.moveToTrueLines(builder, firstSymbol, firstUse);
      builder.problem =
        ownProblem ?? builder.problem?.replace(/(?<=\bline )\d+/, (line) => String(this.trueLine(Number(line))));
    }
  }

  private trueLine(line: number): number {
    return line && (this.trueLines[line - 1] ?? this.trueLines.at(-1) ?? 1);
  }

  private moveToTrueLines({ symbols, uses }: Builder, firstSymbol: number, firstUse: number): void {
    for (let at = firstUse + 3; at < uses.length; at += 4) uses[at] = this.trueLine(uses[at] as number);
    for (const { definition, code } of symbols.slice(firstSymbol)) {
      if (code.anonymous) code.anonymous[2] = this.trueLine(code.anonymous[2]);
      if (!definition) continue;
      definition.line = this.trueLine(definition.line);
      definition.firstLine = Math.min(this.trueLine(definition.firstLine), definition.line);
      definition.lastLine = Math.max(this.trueLine(definition.lastLine), definition.line);
    }
  }
}
