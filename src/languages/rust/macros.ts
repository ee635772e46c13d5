// The grammar leaves a macro's arguments as tokens. Most are ordinary code, which is parsed again here.
import type { Reparse, SyntaxNode } from "../reading/tree-sitter.ts";
import { lastNameOf } from "./types.ts";

/** Macros whose arguments never run. */
const QUOTING = /^(stringify|quote|quote_spanned|parse_quote|parse_quote_spanned|cfg|concat|env)$/;
/** Each level parses all that it holds once more. */
const DEEPEST = 6;

export class MacroArguments {
  private depth = 0;

  constructor(private readonly reparse: Reparse) {}

  /** Hands `read` the arguments as expressions or statements, as far as they are any. */
  asCode<T>(invocation: SyntaxNode, read: (parts: SyntaxNode[]) => T): T | undefined {
    const tokens = invocation.child("token_tree");
    const name = lastNameOf(invocation.field("macro"))?.text ?? "";
    if (!tokens || QUOTING.test(name)) return undefined;
    const inside = tokens.text.slice(1, -1);
    const comma = name.endsWith("matches") ? firstComma(inside) : -1;
    const forms =
      comma >= 0
        ? [`match ${inside.slice(0, comma)} {${inside.slice(comma + 1).replace(/,\s*$/, "")} => ()}`]
        : [`[${withoutSigils(inside)}\n]`, `{${inside}\n}`];
    if (tokens.tokens[0] === "{") forms.reverse();
    return this.nested(() => {
      let first: SyntaxNode | undefined;
      for (const form of forms) {
        const { root, errorLine } = this.reparse(`const _:_=${form};`, tokens.line);
        const parsed = root.children[0]?.field("value");
        if (!errorLine && parsed) return read(parsed.type === "array_expression" ? parsed.children : [parsed]);
        first ??= root;
      }
      return read(first?.children.flatMap((part) => (part.type === "const_item" ? part.children : [part])) ?? []);
    });
  }

  /** The items that the macro wraps, if it holds nothing else. */
  asItems(invocation: SyntaxNode): SyntaxNode[] | undefined {
    const tokens = invocation.child("token_tree");
    if (tokens?.tokens[0] !== "{") return undefined;
    const name = lastNameOf(invocation.field("macro"))?.text ?? "";
    const bodies = name === "cfg_if" ? tokens.children.filter((child) => child.tokens[0] === "{") : [tokens];
    const parsed = bodies.map((body) =>
      this.reparse(body.text.slice(1, -1).replace(/\bstatic ref /g, "static "), body.line),
    );
    return parsed.some(({ errorLine }) => errorLine) ? undefined : parsed.flatMap(({ root }) => root.children);
  }

  nested<T>(read: () => T): T | undefined {
    if (this.depth >= DEEPEST) return undefined;
    this.depth++;
    const result = read();
    this.depth--;
    return result;
  }
}

/** Logging macros mark arguments with % and ?. */
const withoutSigils = (text: string): string => text.replace(/(^|[,=] ?|\n *)[%?](?=\w)/g, "$1");

function firstComma(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|'.'|[,()[\]{}]/g)) {
    if (token === "," && depth === 0) return index;
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
  }
  return -1;
}
