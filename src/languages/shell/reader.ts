// Reads a shell script as lists of words: the functions that it defines, the commands that it runs, the files that it loads.
import { lineFinder } from "../../idl/lines.ts";
import { Use } from "../code.ts";
import { endOf, Unclosed } from "../markup/brackets.ts";
import { matchAt } from "../markup/walk.ts";
import type { Builder, Reader } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { uncomment } from "../reading/text.ts";

const BLANKS = /(?:[ \t]|\\\n)*(?:#.*)?/y;
const SEPARATOR = /;;&?|;&|&&|\|\||\|&?|[;\n]|&(?!>)/y;
const HERE_DOCUMENT = /<<-?[ \t]*\\?(["']?)([\w.-]+)\1/y;
const REDIRECTION = /(?:\d*|&)(?:<<<|>>|[<>][&|]?)(?!\()[ \t]*/y;
const FUNCTION = /(?:function[ \t]+([\w:.@-]+)(?:[ \t]*\([ \t]*\))?|([\w:.@-]+)[ \t]*\([ \t]*\))\s*(?=[{(])/y;
const ASSIGNMENT = /^(\w+)(?:\[.*\])?\+?=(.*)/s;
/** A command follows each of these. */
const LEADS_ON = /^(if|then|elif|else|fi|while|until|do|done|!|time|exec|command|sudo|nohup|bash|sh|zsh|trap)$/;
const DECLARES = /^(local|readonly|declare|export|typeset)$/;
const SCRIPT = /\.(sh|bash|zsh|ksh)$/;

/** The command that is being read. */
interface Pending {
  words: [word: string, offset: number][];
  /** The words are the pattern of a `case` arm, as in `start|stop)`, and so no command. */
  isPattern: boolean;
}

export const readShell: Reader = (builder, text) => new ShellReader(builder, text).commands("");

class ShellReader {
  private at = 0;
  private readonly lineAt: (offset: number) => number;
  private readonly hereDocuments: { end: string; isLiteral: boolean; start: number }[] = [];
  /** The variables that hold a script's path. */
  private readonly paths = new Map<string, string>();

  constructor(
    private readonly builder: Builder,
    private readonly text: string,
  ) {
    this.lineAt = lineFinder(text);
  }

  /** Reads up to and past `closer`, which for the whole file is "". */
  commands(closer: string): void {
    const { text } = this;
    const start = this.at;
    const pending: Pending = { words: [], isPattern: false };
    for (this.skip(BLANKS); this.at < text.length; this.skip(BLANKS)) {
      if (this.separator(pending)) continue;
      if (pending.isPattern && /[()]/.test(text[this.at] as string)) {
        pending.isPattern = text[this.at++] === "(";
        pending.words = [];
      } else if (text[this.at] === closer && closer !== "}") {
        this.at++;
        this.command(pending.words);
        return;
      } else if (!this.part(pending, closer)) return;
    }
    this.command(pending.words);
    if (closer) throw new Unclosed(text, start);
  }

  private separator(pending: Pending): boolean {
    const [separator] = this.skip(SEPARATOR) ?? [];
    if (!separator) return false;
    if (!pending.isPattern) this.command(pending.words.splice(0));
    if (separator === "\n") this.skipHereDocuments();
    pending.isPattern ||= separator.startsWith(";;");
    return true;
  }

  /** Reads a function, a redirection or a word. False if it was `closer`: a "}" closes only where a command may start. */
  private part(pending: Pending, closer: string): boolean {
    const { at } = this;
    const { words } = pending;
    const isFirst =
      words.length === 0 || (LEADS_ON.test(words[0]?.[0] ?? "") && LEADS_ON.test(words.at(-1)?.[0] ?? ""));
    if ((isFirst && !pending.isPattern && this.definition()) || this.redirection()) return true;
    const word = this.word(closer);
    if (isFirst && word === closer) return false;
    if (word === "esac") pending.isPattern = false;
    else if (word === "in" && words.at(-2)?.[0] === "case") pending.isPattern = true;
    else if (isFirst && word === "{") this.commands("}");
    else if (word === "[[") this.test();
    else words.push([word, at]);
    return true;
  }

  private skip(pattern: RegExp): RegExpExecArray | null {
    const match = matchAt(pattern, this.text, this.at);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  /** Its `&&` and its patterns start no commands. */
  private test(): void {
    const end = endOf(this.text, "]]", this.at);
    while (this.at < end) this.expansion();
  }

  private definition(): boolean {
    const { builder, text, at } = this;
    const { 0: heading, 1: keyed, 2: name = keyed } = this.skip(FUNCTION) ?? [];
    if (!heading || !name) return false;
    const line = this.lineAt(at);
    const comment = /(?:^[ \t]*#(?!!).*\n)+[ \t]*(?![\s\S])/m.exec(text.slice(Math.max(0, at - 1000), at))?.[0] ?? "";
    const firstLine = line - comment.split("\n").length + 1;
    const symbol: SymbolDraft = builder.define({
      name,
      kind: "function",
      line,
      firstLine,
      signature: heading,
      doc: uncomment(comment),
      exported: true,
      scope: builder.fileScope,
    });
    builder.open(symbol);
    try {
      this.commands(text[this.at++] === "{" ? "}" : ")");
    } finally {
      builder.close();
      if (symbol.definition) symbol.definition.lastLine = this.lineAt(this.at - 1);
    }
    return true;
  }

  private redirection(): boolean {
    const start = this.at;
    const document = this.skip(HERE_DOCUMENT);
    if (document) this.hereDocuments.push({ end: document[2] as string, isLiteral: /["'\\]/.test(document[0]), start });
    else if (this.skip(REDIRECTION)) this.word("");
    return this.at > start;
  }

  private skipHereDocuments(): void {
    const { text } = this;
    for (const { end, isLiteral, start } of this.hereDocuments.splice(0)) {
      const closing = matchAt(new RegExp(`^\\t*${end.replaceAll(".", "\\.")}(?=\\)?"?$)`, "gm"), text, this.at);
      if (!closing) throw new Unclosed(text, start);
      while (!isLiteral && this.at < closing.index) this.expansion();
      this.at = closing.index + closing[0].length;
    }
  }

  private word(closer: string): string {
    const { text } = this;
    const start = this.at;
    for (let sign = text[start]; sign !== undefined; sign = text[this.at]) {
      if (this.at > start && (/[\s;&|<>)]/.test(sign) || (sign === "`" && closer === sign))) break;
      if (sign === "'")
        this.at = text[this.at - 1] === "$" ? this.afterEscapes("'") : endOf(text, sign, this.at, this.at + 1) + 1;
      else if (sign === '"') this.until(sign);
      else if (sign === "(" && (text[this.at + 1] === "(" || /[^\s<>;&|(]/.test(text[this.at - 1] ?? "")))
        this.until(")");
      else if (sign === "(") this.nested(1, ")");
      else this.expansion();
    }
    return text.slice(start, this.at);
  }

  private afterEscapes(quote: string): number {
    let at = this.at + 1;
    while (at < this.text.length && this.text[at] !== quote) at += this.text[at] === "\\" ? 2 : 1;
    return at + 1;
  }

  /** Steps over a string, a list or a sum, in which only substitutions run. */
  private until(closer: string): void {
    const { text } = this;
    const start = this.at++;
    while (text[this.at] !== closer) {
      const sign = text[this.at];
      if (sign === undefined) throw new Unclosed(text, start);
      if (closer !== '"' && sign === '"') this.until(sign);
      else if (closer === ")" && sign === "(") this.until(")");
      else if (closer === ")" && sign === "'") this.at = endOf(text, sign, this.at, this.at + 1) + 1;
      else if (closer === ")" && sign === "#" && /\s/.test(text[this.at - 1] ?? "")) this.skip(BLANKS);
      else this.expansion();
    }
    this.at++;
  }

  /** Steps over one character, or over the substitution that starts with it. */
  private expansion(): void {
    const next = this.text.slice(this.at, this.at + 3);
    if (next[0] === "\\") this.at += 2;
    else if (next[0] === "`") this.nested(1, "`");
    else if (next === "$((" || next.startsWith("${")) {
      this.at++;
      this.until(next[1] === "{" ? "}" : ")");
    } else if (next.startsWith("$(")) this.nested(2, ")");
    else this.at++;
  }

  private nested(opening: number, closer: string): void {
    this.at += opening;
    this.commands(closer);
  }

  private command(words: [word: string, offset: number][]): void {
    const { builder } = this;
    for (const [index, [word, offset]] of words.entries()) {
      const [, variable, value = ""] = ASSIGNMENT.exec(word) ?? [];
      if (variable && SCRIPT.test(this.pathIn(value))) this.paths.set(variable, this.pathIn(value));
      if (variable || word.startsWith("-") || LEADS_ON.test(word) || DECLARES.test(word)) continue;
      if (DECLARES.test(words[0]?.[0] ?? "") || /^(for|select|case)$/.test(word)) return;
      const line = this.lineAt(offset);
      const name = words[index - 1]?.[0] === "trap" ? word.replace(/^["']([\w-]+).*/s, "$1") : word;
      if (word === "source" || word === ".") {
        const loaded = builder.module(this.pathIn(words[index + 1]?.[0] ?? ""));
        builder.use(Use.imports, loaded, line);
        builder.wildcard(loaded, true, builder.fileScope);
      } else if (SCRIPT.test(this.pathIn(word))) builder.call(builder.module(this.pathIn(word)), [], line);
      else if (/^[\w:.@-]+$/.test(name) && !/^(command|sudo|exec|nohup)$/.test(words[index - 1]?.[0] ?? ""))
        builder.call(builder.name(name), [], line);
      return;
    }
  }

  /** What is spelt out of a path, after its last substitution. */
  private pathIn(word: string): string {
    const plain = word.replace(/["']/g, "");
    return this.paths.get(plain.replace(/^\$\{?|\}$/g, "")) ?? plain.replace(/^.*(?:[)}`]|\$\w+)\/?/s, "");
  }
}
