// Reads the templates of Jinja, Django, Twig and Nunjucks, which share their marks and most of their tags.
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import { endOf, Unclosed } from "../markup/brackets.ts";
import { matchAt } from "../markup/walk.ts";
import type { Builder } from "../reading/builder.ts";
import { type Dialect, InfixReader } from "./infix.ts";
import { isName, textOf } from "./tokens.ts";
import { FILTER, FUNCTION, OWN_TEMPLATE, offerRendering, ROUTE_LINK, VARIABLE } from "./topics.ts";
import { TemplateWriter } from "./writer.ts";

const OPENING = /\{[{%#]/g;
const CLOSINGS: Record<string, string> = { "{{": "}}", "{%": "%}", "{#": "#}" };
const UNREAD = /^(comment|raw|verbatim)$/;
const WITHOUT_CODE = /^(block|load|autoescape|csrf_token|else|empty|spaceless|templatetag|trans_default_domain)$/;
const LINKS = /^(url|url_for|path)$/;
const KEEPS_ITEMS = /^(sort|reverse|slice|dictsort|dictsortreversed|list|unique|filter|selectattr|rejectattr|default)$/;

export function readJinja(builder: Builder, text: string): void {
  new JinjaReader(builder, text).read();
}

class JinjaReader implements Dialect {
  private readonly writer: TemplateWriter;
  private readonly macros = new Set<string>();

  constructor(
    readonly builder: Builder,
    private readonly text: string,
  ) {
    this.writer = new TemplateWriter(builder, text);
  }

  read(): void {
    const { text, writer } = this;
    for (let mark = matchAt(OPENING, text, 0); mark; ) {
      const start = mark.index;
      let end = endOf(text, CLOSINGS[mark[0]] as string, start, start + 2);
      // The brace of a dictionary, before the two that close the expression.
      while (mark[0] === "{{" && text[end + 2] === "}") end++;
      const code = new InfixReader(this, writer.tokens(start + 2, mark[0] === "{#" ? start : end));
      code.tokens.take("-", "+", "~");
      const word = mark[0] === "{%" ? code.tokens.next() : "";
      if (UNREAD.test(word)) {
        const closing = matchAt(new RegExp(`\\{%[-+~\\s]*end${word}`, "g"), text, end);
        if (!closing) throw new Unclosed(text, start);
        end = closing.index;
      } else if (word) this.tag(word, code, text.slice(start + 2, end).replace(/^[-+~]|[-+~]$/g, ""));
      else code.list();
      mark = matchAt(OPENING, text, end + 2);
    }
  }

  root(name: string, args: ExpressionId[] | undefined, line: number): ExpressionId {
    const { builder, writer } = this;
    if (name === "_self") return builder.module(OWN_TEMPLATE);
    if (!args) return writer.provided(VARIABLE, name);
    if (name === "include" || name === "source") return this.include(args, line);
    if (LINKS.test(name)) return builder.call(builder.member(builder.builtin("template"), ROUTE_LINK), args, line);
    return builder.call(this.macros.has(name) ? builder.name(name) : builder.provided(FUNCTION, name), args, line);
  }

  attribute(owner: ExpressionId, name: string, _: ExpressionId[] | undefined, line: number): ExpressionId {
    return this.writer.attribute(owner, name, line);
  }

  filter(value: ExpressionId, name: string, args: ExpressionId[], line: number): ExpressionId {
    const { builder } = this;
    const result = builder.call(builder.provided(FILTER, name), [value, ...args], line);
    if (/^(first|last|random)$/.test(name)) return builder.operator("element", value);
    return KEEPS_ITEMS.test(name) ? value : result;
  }

  private tag(word: string, code: InfixReader, signature: string): void {
    const { builder, writer } = this;
    const { tokens } = code;
    const { line } = tokens;
    if (WITHOUT_CODE.test(word)) return;
    if (word.startsWith("end")) writer.close(line, word.slice("end".length));
    else if (word === "for") this.loop(code);
    else if (word === "macro") {
      this.macros.add(tokens.peek());
      writer.openDefinition(word, tokens.next(), signature, line);
      while (tokens.peek())
        if (tokens.take("(", ",") && isName(tokens.peek())) writer.declare(tokens.next(), UNKNOWN);
        else tokens.next();
    } else if (word === "import" || word === "from") this.import(word, code);
    else if (/^(extends|include|embed|use|form_theme)$/.test(word)) {
      if (word === "form_theme") tokens.next();
      const name =
        textOf(tokens.peek()) && tokens.peek(1) === "with"
          ? builder.string(textOf(tokens.next()) ?? "")
          : code.expression();
      tokens.take("with");
      this.include([name, ...code.list()], line, !/\bonly\s*$|\bwithout context\b/.test(signature));
    } else this.assignments(word, code);
  }

  /** `set` and `with`, and any other tag: its arguments, and the name that it gives its result. */
  private assignments(word: string, code: InfixReader): void {
    const { builder, writer } = this;
    const { tokens } = code;
    const { line } = tokens;
    const args = code.list();
    const declares = word === "set" || word === "with";
    const isBuiltIn = declares || /^(if|elif|elseif|call|do)$/.test(word);
    const result = isBuiltIn ? (args[0] ?? UNKNOWN) : this.root(word, args, line);
    if (word === "with") writer.open(word);
    if (tokens.take("as")) writer.declare(tokens.next(), result);
    for (const entry of declares ? args.map((id) => builder.at(id)) : []) {
      if (entry[0] === Op.named) writer.declare(entry[1], entry[2]);
    }
  }

  private loop(code: InfixReader): void {
    const { builder, writer } = this;
    const { tokens } = code;
    const names: string[] = [];
    while (tokens.peek() && !tokens.take("in")) if (isName(tokens.next())) names.push(tokens.peek(-1));
    const item = builder.operator("element", code.expression());
    writer.open("for");
    // Twig's second name is the item, and its first the key.
    const isKeyed = builder.language.name === "twig";
    for (const [at, name] of names.entries()) {
      if (names.length === 1 || (isKeyed && at === 1)) writer.declare(name, item);
      else writer.declare(name, isKeyed ? UNKNOWN : builder.operator(String(at), item));
    }
  }

  private import(word: string, { tokens }: InfixReader): void {
    const { builder } = this;
    const written = tokens.next();
    const name = textOf(written);
    const template = name ? offerRendering(builder, { name }) : this.root(written, undefined, tokens.line);
    builder.use(Use.imports, template, tokens.line);
    if (word === "import" && tokens.take("as")) builder.bind(tokens.next(), template);
    while (word === "from" && tokens.take("import", ",")) {
      const macro = tokens.next();
      builder.bind(tokens.take("as") ? tokens.next() : macro, builder.member(template, macro), Meaning.any);
    }
  }

  private include([names = UNKNOWN, ...given]: ExpressionId[], line: number, shares = true): ExpressionId {
    const { builder } = this;
    const written = builder.at(names);
    const data = given.length > 0 ? builder.record(given) : UNKNOWN;
    for (const id of written[0] === Op.union || written[0] === Op.tuple ? written.slice(1) : [names]) {
      const chosen = builder.at(id);
      // `theme("row.html")` gives that template, or a theme's copy of it.
      const name = chosen[0] === Op.call ? builder.at(chosen[2] ?? UNKNOWN) : chosen;
      if (name[0] === Op.string && name[1] && (name === chosen || /\.(html|twig|j2)$/.test(name[1])))
        this.writer.render({ name: name[1], data, shares }, line);
    }
    return UNKNOWN;
  }
}
