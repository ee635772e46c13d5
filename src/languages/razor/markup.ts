// Turns Razor into the parts of a C# class. Markup and code nest in each other, so each has a function that calls the other.
import { afterQuoted, closingBracket, endOf, Unclosed } from "../markup/brackets.ts";
import { matchAt } from "../markup/walk.ts";

export type Code = [code: string, offset: number][];
/** Starts the name of a class that stands for a component's tag. */
export const TAG = "RazorTag__";

const MARK = /@|<\/?[a-zA-Z][\w.:-]*/g;
const CODE_PART = /[{};:"']|\/[/*]|@\*/g;
const MARKUP_START = /\s*(?=<[a-zA-Z!]|@(?!"))/y;
const DIRECTIVE =
  /@(model|using(?!\s*\()|inject|inherits|implements|layout|namespace|page|attribute|typeparam|rendermode|\w+TagHelper|section)\b[ \t]*(.*)/y;
const STATEMENT = /@(?:if|for|foreach|while|switch|lock|using|try|do)\b\s*/y;
const CONTINUATION = /\s*(?:else\s+if|else|catch|finally)\b\s*(?=[({])/y;
const MEMBERS = /@(?:code|functions)\s*\{/y;
const NAME = /(?:await[ \t]+)?[\p{L}_][\p{L}\d_]*/uy;
const NEXT_NAME = /[?!]?\.[\p{L}_][\p{L}\d_]*/uy;
const ATTRIBUTE = /([^\s"'<>=/]+)\s*=\s*(["']?)/y;
const PATH = /^@?[\p{L}_][\p{L}\d_.]*$/u;
const VOID = /^(br|hr|img|input|link|meta)$/;

export class RazorText {
  readonly directives: [word: string, rest: string, offset: number][] = [];
  readonly members: Code = [];
  readonly statements: Code = [];
  private out = this.statements;

  constructor(private readonly text: string) {}

  /** Reads up to `end`, or with `element` to the end of that one. Gives where it stopped. */
  markup(start: number, end = this.text.length, element?: string): number {
    const { text } = this;
    let depth = 0;
    for (let at = start; ; ) {
      const mark = matchAt(MARK, text, at);
      if (!mark || mark.index >= end) return end;
      const name = mark[0].replace(/^<\/?/, "");
      if (mark[0] === "@") at = this.transition(mark.index);
      else if (mark[0][1] === "/") {
        at = endOf(text, ">", mark.index) + 1;
        if (name === element) depth--;
      } else {
        at = this.tag(name, mark.index);
        if (name === element && text[at - 2] !== "/" && !VOID.test(name)) depth++;
      }
      if (element && depth <= 0) return at;
    }
  }

  private value(code: string, offset: number): void {
    if (code.trim()) this.out.push([`_ = (${code}${code.includes("//") ? "\n" : ""});`, offset]);
  }

  private transition(at: number): number {
    const { text } = this;
    const next = text[at + 1];
    if (next === "@") return at + 2;
    if (next === "*") return endOf(text, "*@", at, at + 2) + 2;
    if (next === "{") return this.code(at + 2);
    if (next === ":") return this.markup(at + 2, text.indexOf("\n", at) + 1 || text.length);
    // An e-mail address.
    if (next !== "(" && /[\p{L}\d]/u.test(text[at - 1] ?? "")) return at + 1;
    const directive = matchAt(DIRECTIVE, text, at);
    if (
      directive &&
      /^\s*$/.test(text.slice(text.lastIndexOf("\n", at) + 1, at)) &&
      !/^[.([]/.test(directive[2] ?? "")
    ) {
      this.directives.push([directive[1] as string, (directive[2] as string).replace(/[;\s]+$/, ""), at]);
      return directive[1] === "section" ? at + 1 : at + directive[0].length;
    }
    const members = matchAt(MEMBERS, text, at);
    if (members) {
      this.out = this.members;
      const end = this.code(at + members[0].length);
      this.out = this.statements;
      return end;
    }
    const keyword = matchAt(STATEMENT, text, at);
    if (keyword) return this.statement(at + 1, keyword[0].length - 1);
    const end = this.endOfExpression(at + 1);
    this.value(text.slice(at + 1, end), at);
    return end;
  }

  private endOfExpression(start: number): number {
    const { text } = this;
    if (text[start] === "(") return closingBracket(text, start) + 1;
    let at = start;
    for (let step = matchAt(NAME, text, at)?.[0].length; step; ) {
      at += step;
      step =
        text[at] === "(" || text[at] === "["
          ? closingBracket(text, at) + 1 - at
          : matchAt(NEXT_NAME, text, at)?.[0].length;
    }
    return at;
  }

  /** `if (…) { … }` with all its arms. `length` is that of its keyword. */
  private statement(start: number, length: number): number {
    const { text } = this;
    const condition = text[start + length] === "(" ? closingBracket(text, start + length) : start + length;
    const brace = endOf(text, "{", start, condition);
    this.out.push([text.slice(start, brace + 1), start]);
    let end = text.length;
    try {
      end = this.code(brace + 1);
    } finally {
      this.out.push([text.startsWith("do", start) ? "} while (true);" : "}", end - 1]);
    }
    const next = matchAt(CONTINUATION, text, end);
    return next ? this.statement(end, next[0].length) : end;
  }

  /** Up to the brace that closes the block. Markup may start wherever a statement can. */
  private code(start: number): number {
    const { text } = this;
    let copied = start;
    let depth = 0;
    for (let at = start, startsStatement = true; ; ) {
      const blanks = startsStatement ? matchAt(MARKUP_START, text, at)?.[0] : undefined;
      if (blanks !== undefined) {
        this.out.push([text.slice(copied, at), copied]);
        at = this.markupInCode(at + blanks.length);
        copied = at;
        continue;
      }
      const part = matchAt(CODE_PART, text, at);
      if (!part) throw new Unclosed(text, start);
      const { 0: sign, index } = part;
      if (sign === "}" && depth-- === 0) {
        this.out.push([text.slice(copied, index), copied]);
        return index + 1;
      }
      if (sign === "{") depth++;
      startsStatement =
        !/["']/.test(sign) &&
        (sign !== ":" || /\b(case\b.*|default)$/.test(text.slice(Math.max(at, index - 80), index)) || at === index);
      if (/^["'/]/.test(sign)) at = afterQuoted(text, index);
      else at = sign === "@*" ? index : index + 1;
    }
  }

  /** Gives the end of the comment, transition or element that stands in a statement's place. */
  private markupInCode(start: number): number {
    const { text } = this;
    if (text.startsWith("<!", start)) {
      const closer = text.startsWith("<!--", start) ? "-->" : ">";
      return endOf(text, closer, start) + closer.length;
    }
    if (text[start] === "@") return this.transition(start);
    return this.markup(start, text.length, matchAt(MARK, text, start)?.[0].slice(1));
  }

  private tag(name: string, start: number): number {
    const { text } = this;
    const isComponent = /^[A-Z][\w.]*$/.test(name) && /[a-z]/.test(name);
    const given = new Map<string, [value: string, offset: number]>();
    let at = start + 1 + name.length;
    while (at < text.length && text[at] !== ">") {
      const [heading, key = "", quote = ""] = matchAt(ATTRIBUTE, text, at) ?? [];
      if (!heading) {
        at =
          text[at] === "@" && !/^@\w+:/.test(text.slice(at, at + 30))
            ? this.transition(at)
            : at + (matchAt(/@?[\w:-]*/y, text, at)?.[0].length || 1);
        continue;
      }
      const from = at + heading.length;
      at = this.attributeValue(from, quote, key.startsWith("@"), isComponent);
      given.set(key, [text.slice(from, at), from]);
      at += quote.length;
    }
    if (isComponent) {
      this.out.push([`_ = new ${TAG}${name.replace(/.*\./, "")} {`, start]);
      for (const [key, [, offset]] of given)
        if (/^(@bind-)?[A-Z]\w*$/.test(key)) this.out.push([`${key.replace("@bind-", "")} = default,`, offset]);
      this.out.push(["};", start]);
    } else this.tagHelpers(name, given);
    return at + 1;
  }

  /** A directive's value is code without an `@`, and a component's parameter may be. */
  private attributeValue(start: number, quote: string, isCode: boolean, mayBeCode: boolean): number {
    const { text } = this;
    const isLambda = mayBeCode && /^(\([\w, ]*\)|\w+) *=>/.test(text.slice(start, start + 60));
    let at = start;
    while (at < text.length && (quote ? text[at] !== quote : !/[\s>]/.test(text[at] as string))) {
      if (isCode || isLambda) at = text[at] === "(" ? closingBracket(text, at) + 1 : at + 1;
      else at = text[at] === "@" ? this.transition(at) : at + 1;
    }
    const value = text.slice(start, at);
    const isName = PATH.test(value) && (isCode || (mayBeCode && !value.startsWith("@")));
    if (isName || isLambda || (isCode && /[(.]/.test(value) && !/^[\w/:. -]+$/.test(value)))
      this.value(value.replace(/^@/, ""), start);
    return at;
  }

  private tagHelpers(name: string, given: Map<string, [value: string, offset: number]>): void {
    const literal = (key: string) => (/^[\w./~]+$/.test(given.get(key)?.[0] ?? "") ? given.get(key) : undefined);
    for (const key of ["asp-for", "asp-validation-for", ...(name === "partial" ? ["for"] : [])]) {
      const [path, offset = 0] = literal(key) ?? [];
      if (path) this.value(`Model.${path}`, offset);
    }
    const [partial, partialAt = 0] = (name === "partial" && literal("name")) || [];
    if (partial) this.value(`Html.Partial("${partial}")`, partialAt);
    const [action, actionAt = 0] = literal("asp-action") ?? [];
    const [controller] = literal("asp-controller") ?? [];
    if (action && controller) this.value(`${controller}Controller.${action}`, actionAt);
  }
}
