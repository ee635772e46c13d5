// What C's declarations take from the text itself, since the parser sees neither comments nor directives.
import { lineFinder } from "../../idl/lines.ts";
import { Meaning, UNKNOWN, Use } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { NewDefinition, SymbolDraft } from "../reading/drafts.ts";
import { uncomment } from "../reading/text.ts";
import type { Directive } from "./directives.ts";
import { INCLUDES, isHeader } from "./includes.ts";

const LONGEST_COMMENT_LINES = 200;
const LONGEST_ARGUMENTS = 1000;
const NOT_CALLED = /^(if|for|while|switch|return|sizeof|defined|decltype|typeof|catch|noexcept|void|int|char|__\w+__)$/;

export class Source {
  readonly isHeader: boolean;
  readonly lineAt: (offset: number) => number;
  private readonly lines: string[];

  constructor(
    private readonly b: Builder,
    readonly text: string,
    fileName: string,
  ) {
    this.isHeader = isHeader(fileName);
    this.lineAt = lineFinder(text);
    this.lines = text.split("\n");
  }

  /** `isLocal` keeps it from other files, unless this one is a header. */
  define(given: NewDefinition & { firstLine: number }, isLocal: boolean): SymbolDraft {
    const { b } = this;
    const isHidden = isLocal && !this.isHeader;
    const { kept } = b.scope;
    if (isHidden && kept?.kind === "namespace") {
      kept.hidden ??= [];
      kept.hidden.push(given.name);
    }
    const firstLine = this.commentStart(given.firstLine);
    const comment = this.lines.slice(firstLine - 1, given.firstLine - 1).join("\n");
    const doc = uncomment(comment).replace(/^[@\\]brief\s+/, "");
    return b.define({ exported: !isHidden, ...given, firstLine, doc });
  }

  private commentStart(line: number): number {
    const text = (number: number) => this.lines[number - 1]?.trim() ?? "";
    let first = line;
    if (!text(line - 1).endsWith("*/")) {
      while (line - first < LONGEST_COMMENT_LINES && text(first - 1).startsWith("//")) first--;
      return first;
    }
    do first--;
    while (line - first < LONGEST_COMMENT_LINES && !text(first).includes("/*"));
    return text(first).startsWith("/*") ? first : line;
  }

  /** A macro that the arms of an `#if` define in several ways is one definition. */
  directives(directives: Directive[]): void {
    const { b } = this;
    const macros = new Map<string, SymbolDraft>();
    for (const [at, { name, rest, start, end }] of directives.entries()) {
      const line = this.lineAt(start);
      const included = name === "include" && rest.match(/^["<][^">]+/)?.[0];
      if (included) {
        const header = b.module(included);
        b.use(Use.imports, header, line);
        b.bind(INCLUDES, header, Meaning.any, b.fileScope);
      }
      const [head = "", macro, parameters] = (name === "define" && rest.match(/^(\w+)(?:\(([^)]*)\))?/)) || [];
      const isGuard = at === 1 && directives[0]?.name.startsWith("if") && directives[0].rest.includes(rest);
      if (!macro || isGuard) continue;
      let symbol = macros.get(macro);
      const isNew = !symbol;
      const signature =
        parameters === undefined ? this.text.slice(start, end).replaceAll("\\\n", "\n") : `#define ${head}`;
      const place = { line, firstLine: line, lastLine: this.lineAt(end) };
      symbol ??= this.define({ name: macro, kind: "macro", signature, ...place }, true);
      macros.set(macro, symbol);
      // Code between two such macros is read without that namespace, so its name stands for the global one.
      const opened = rest.slice(head.length).match(/^\s*namespace (\w+)\s*\{[^}]*$/)?.[1];
      if (opened) b.bind(opened, b.module(""));
      b.open(symbol);
      if (isNew) b.parameter("", UNKNOWN, "variadic");
      if (parameters !== undefined) this.macroBody(rest.slice(head.length), parameters, start, end);
      b.close();
    }
  }

  private macroBody(body: string, parameters: string, start: number, end: number): void {
    const { b } = this;
    const own = new Set(parameters.match(/\w+/g));
    const written = this.text.slice(start, end);
    let from = written.indexOf(")");
    for (const { 0: head, 1: name = "", index } of body.matchAll(/\b(\w+) *\(/g)) {
      const before = body.slice(Math.max(0, index - 40), index).match(/(\w+|[.>:#*]) *$/)?.[1];
      if (own.has(name) || NOT_CALLED.test(name) || (before && !/^(return|else|do)$/.test(before))) continue;
      from = Math.max(from, written.indexOf(name, from));
      const count = countArguments(body.slice(index + head.length, index + LONGEST_ARGUMENTS));
      b.call(b.name(name, Meaning.function), new Array(count).fill(UNKNOWN), this.lineAt(start + from));
    }
  }
}

/** `text` begins after the opening parenthesis. */
function countArguments(text: string): number {
  let count = /^\s*\)/.test(text) ? 0 : 1;
  let depth = 0;
  for (const [mark] of text.matchAll(/[(){},]/g)) {
    if (mark === ",") count += Number(depth === 0);
    else depth += "({".includes(mark) ? 1 : -1;
    if (depth < 0) break;
  }
  return count;
}
