// Reads a component of Svelte.
import { Op } from "../code.ts";
import { closingBracket } from "../markup/brackets.ts";
import { type Attribute, attributeOf, type Tag, walkMarkup } from "../markup/walk.ts";
import type { Builder } from "../reading/builder.ts";
import { ComponentScript, unwrapFrom } from "./component.ts";

const BLOCK = /^\s*([#:/@])(else\s+if|\w+)/;
/** `{#if …}` opens a block of the script, and `{:else}` the next one. */
const OPENINGS: Record<string, string> = { "#": "{", ":": "} {" };
const EACH = /^(.*)\sas\s(.*)$/s;
const AWAIT = /^(.*?)\s(then|catch)\b(.*)$/s;
const CALLING_DIRECTIVE = /^(?:use|transition|in|out|animate):([\w$.]+)/;
const SHORT_DIRECTIVE = /^(?:bind|class|style):([\w$]+)$/;
const COMPONENT = /^[A-Z][\w$.]*$|^[\w$]+(\.[\w$]+)+$/;

export async function readSvelte(builder: Builder, text: string, fileName: string): Promise<void> {
  const script = new ComponentScript(builder, text);
  const markup = new SvelteMarkup(script);
  script.collect(() => markup.walk());
  await script.read(fileName);
  // `$cart` is what the store `cart` holds.
  const names = new Set(builder.fileScope.kept?.names);
  let usesStores = false;
  for (const name of builder.expressions) {
    if (name[0] !== Op.name || name[1][0] !== "$" || !names.has(name[1].slice(1))) continue;
    name[1] = name[1].slice(1);
    usesStores = true;
  }
  if (usesStores) unwrapFrom(builder, 0);
}

class SvelteMarkup {
  private depth = 0;
  private openBlocks = 0;

  constructor(private readonly script: ComponentScript) {}

  walk(): void {
    const { script } = this;
    const { text } = script;
    try {
      walkMarkup(text, {
        marks: /[<{]/g,
        hasBraces: true,
        open: (tag) => this.open(tag),
        raw: (tag, end) => {
          if (tag.name === "script" && this.depth === 1) script.scriptElement(tag, end);
        },
        code: (at) => this.braces(at),
      });
    } finally {
      script.add("}".repeat(this.openBlocks), text.length);
    }
  }

  private open(tag: Tag): () => void {
    const { script } = this;
    this.depth++;
    const dynamic = tag.name === "svelte:component" ? attributeOf(tag, "this")?.value?.slice(1, -1) : undefined;
    if (COMPONENT.test(dynamic ?? tag.name)) script.add(`${dynamic ?? tag.name}();`, tag.start);
    if (tag.name !== "script") for (const attribute of tag.attributes) this.attribute(attribute);
    return () => this.depth--;
  }

  private attribute({ name, value, start, valueAt }: Attribute): void {
    const { script } = this;
    const called = CALLING_DIRECTIVE.exec(name)?.[1];
    if (called) script.add(`${called}();`, start);
    if (name.startsWith("let:")) {
      script.around("var [", value?.slice(1, -1) ?? name.slice("let:".length), "] = [];", start);
      return;
    }
    if (value === undefined) script.expression(SHORT_DIRECTIVE.exec(name)?.[1] ?? "", start);
    for (let at = value?.indexOf("{") ?? -1; value && at >= 0; at = value.indexOf("{", at)) {
      at = this.braces(valueAt + at) - valueAt;
    }
  }

  private braces(start: number): number {
    const { script } = this;
    const end = closingBracket(script.text, start);
    const code = script.text.slice(start + 1, end);
    const [head, sign, word = ""] = BLOCK.exec(code) ?? [];
    if (head) this.block(sign as string, word, code.slice(head.length), start + 1 + head.length);
    else script.around("[", code, "];", start);
    return end + 1;
  }

  private block(sign: string, word: string, rest: string, at: number): void {
    const { script } = this;
    if ((sign === "/" || sign === ":") && this.openBlocks === 0) return;
    if (sign === "/") {
      this.openBlocks--;
      script.add("}", at);
      return;
    }
    if (sign === "#") this.openBlocks++;

    const [, items, names] = (word === "each" && EACH.exec(rest)) || [];
    const [, promise = rest, outcome, result = ""] = (word === "await" && AWAIT.exec(rest)) || [];
    if (items && names) {
      const [, declared = names, key = ""] = /^([^(]*)(\(.*\))\s*$/s.exec(names) ?? [];
      script.around("for (const item$ of (", items, `)) { const [${declared}] = [item$]; ${key};`, at);
    } else if (word === "snippet") script.around("function ", rest, " {", at);
    else if (word === "const") script.around("const ", rest, ";", at);
    else if (word === "await") {
      script.around(
        "{ var result$ = await (",
        promise,
        `); const [${result}] = [${outcome === "then" ? "result$" : ""}];`,
        at,
      );
    } else if (word === "then" || word === "catch") {
      script.add(`} { const [${rest}] = [${word === "then" ? "result$" : ""}];`, at);
    } else script.add(`${OPENINGS[sign] ?? ""} [${rest}\n ];`, at);
  }
}
