// Parses with a tree-sitter grammar and copies the tree into plain objects, which cost nothing to visit.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Parser, Tree } from "web-tree-sitter";
import { builtFile } from "../../base/installation.ts";
import { lineFinder } from "../../idl/lines.ts";
import type { Builder, Reader } from "./builder.ts";
import type { NewDefinition } from "./drafts.ts";
import { uncomment } from "./text.ts";

interface Source {
  text: string;
  lineAt(offset: number): number;
}

/** Of all threads together, and ten times what sound text needs. */
const LEAST_PATIENCE_MS = 10_000;
const CHARS_PER_FURTHER_MS = 30;
/** Asking the system at each step would add a quarter to the parse. */
const STEPS_PER_LOOK = 32;
const NONE: never[] = [];

export class SyntaxNode {
  /** Its named children, without comments. */
  children: SyntaxNode[] = NONE;
  /** Its keywords and punctuation. */
  tokens: string[] = NONE;
  /** The comments that stand directly above it, on lines of their own. */
  comment: { start: number; end: number } | undefined = undefined;

  constructor(
    private readonly source: Source,
    readonly parent: SyntaxNode | undefined,
    readonly type: string,
    /** The field of its parent that it fills. */
    readonly role: string | undefined,
    readonly start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  get lastLine(): number {
    return this.source.lineAt(Math.max(this.start, this.end - 1));
  }

  /** With the comment above it. */
  get firstLine(): number {
    return this.source.lineAt(this.comment?.start ?? this.start);
  }

  get commentText(): string | undefined {
    return this.comment && this.source.text.slice(this.comment.start, this.comment.end);
  }

  get doc(): string | undefined {
    return this.comment && uncomment(this.commentText ?? "");
  }

  field(role: string): SyntaxNode | undefined {
    return this.children.find((child) => child.role === role);
  }

  fields(role: string): SyntaxNode[] {
    return this.children.filter((child) => child.role === role);
  }

  child(...types: string[]): SyntaxNode | undefined {
    return this.children.find((child) => types.includes(child.type));
  }

  childrenOf(...types: string[]): SyntaxNode[] {
    return this.children.filter((child) => types.includes(child.type));
  }

  /** Its text up to a child, such as a signature up to the body. */
  textBefore(child: SyntaxNode | undefined, start = this.start): string {
    return this.source.text.slice(start, child?.start ?? this.end);
  }
}

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function loadParser(grammar: string): Promise<Parser> {
  const { Language: Grammar, Parser } = await import("web-tree-sitter");
  runtime ??= Parser.init();
  await runtime;
  return new Parser().setLanguage(await Grammar.load(gunzipSync(readFileSync(builtFile(`assets/${grammar}.wasm.gz`)))));
}

/** Recovery from errors is quadratic: 40 KB of one stray sign can take minutes. CPU time does not grow with the load. */
function parseOrGiveUp(parser: Parser, text: string): Tree {
  const cpuMs = () => process.cpuUsage().user / 1000;
  const until = cpuMs() + LEAST_PATIENCE_MS + text.length / CHARS_PER_FURTHER_MS;
  let steps = 0;
  const tree = parser.parse(text, null, { progressCallback: () => ++steps % STEPS_PER_LOOK === 0 && cpuMs() > until });
  if (tree) return tree;
  parser.reset();
  throw new Error("it has too many syntax errors");
}

/** Parses a part of the file again, such as a macro's arguments, as if `text` began on `line`. */
export type Reparse = (text: string, line: number) => { root: SyntaxNode; errorLine: number | undefined };

/**
 * A reader for a grammar that `scripts/build/grammars.mjs` lists. It reports the first syntax error itself.
 * `mask` hides from the parser what the grammar cannot read, and keeps the length of the text.
 */
export function treeSitterReader(
  grammar: string,
  read: (builder: Builder, root: SyntaxNode, fileName: string, reparse: Reparse) => void,
  mask?: (text: string) => string,
): Reader {
  return async (builder, text, fileName) => {
    if (!parsers.has(grammar)) parsers.set(grammar, loadParser(grammar));
    const parser = await (parsers.get(grammar) as Promise<Parser>);
    const parse: Reparse = (part, line) => {
      const tree = parseOrGiveUp(parser, mask?.(part) ?? part);
      const lineInPart = lineFinder(part);
      try {
        const root = copyTree(tree, { text: part, lineAt: (offset) => lineInPart(offset) + line - 1 });
        return { root, errorLine: tree.rootNode.hasError ? lineInPart(firstErrorOffset(tree)) + line - 1 : undefined };
      } finally {
        tree.delete();
      }
    };
    const { root, errorLine } = parse(text, 1);
    if (errorLine) builder.problem = `Syntax error near line ${errorLine}`;
    read(builder, root, fileName, parse);
  };
}

/** What a definition takes from the text: `node` is all of it, and its signature ends at `body`. */
export function declaredBy(node: SyntaxNode, name: SyntaxNode, body?: SyntaxNode): Omit<NewDefinition, "kind"> {
  const { firstLine, lastLine, doc } = node;
  return { name: name.text, line: name.line, firstLine, lastLine, doc, signature: node.textBefore(body) };
}

function firstErrorOffset(tree: Tree): number {
  let node = tree.rootNode;
  for (let next: typeof node | undefined = node; next; next = node.children.find((child) => child.hasError))
    node = next;
  return node.startIndex;
}

function copyTree(tree: Tree, source: Source): SyntaxNode {
  const cursor = tree.walk();
  const root = new SyntaxNode(source, undefined, cursor.nodeType, undefined, 0, source.text.length);
  let parent = root;
  let comment: SyntaxNode["comment"];
  for (let more = cursor.gotoFirstChild(); more; ) {
    const type = cursor.nodeType;
    if (!cursor.nodeIsNamed) {
      if (parent.tokens === NONE) parent.tokens = [];
      parent.tokens.push(type);
    } else if (type.endsWith("comment")) {
      comment = joinComment(source.text, comment, cursor.startIndex, cursor.endIndex);
    } else {
      const role = cursor.currentFieldName ?? undefined;
      const node = new SyntaxNode(source, parent, type, role, cursor.startIndex, cursor.endIndex);
      // Every node that starts below the comment gets it, since grammars wrap declarations in lists.
      if (comment && adjoins(source.text, comment.end, node.start)) node.comment = comment;
      else comment = undefined;
      if (parent.children === NONE) parent.children = [];
      parent.children.push(node);
      if (cursor.gotoFirstChild()) {
        parent = node;
        continue;
      }
    }
    while (more && !cursor.gotoNextSibling()) {
      more = parent !== root && cursor.gotoParent();
      parent = parent.parent ?? root;
    }
  }
  cursor.delete();
  return root;
}

function joinComment(text: string, earlier: SyntaxNode["comment"], start: number, end: number): SyntaxNode["comment"] {
  let before = start - 1;
  while (text[before] === " " || text[before] === "\t") before--;
  if (before >= 0 && text[before] !== "\n") return undefined;
  const continues = earlier && text[start + 1] !== "*" && adjoins(text, earlier.end, start);
  return { start: continues ? earlier.start : start, end: text[end - 1] === "\n" ? end - 1 : end };
}

function adjoins(text: string, end: number, start: number): boolean {
  return start - end < 200 && /^[ \t]*\n?[ \t]*$/.test(text.slice(end, start));
}
