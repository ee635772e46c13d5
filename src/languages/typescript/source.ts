// The text behind a syntax tree: lines, comments and headings of definitions.

import type { Comment, PropertyKey, Span } from "oxc-parser";
import { lineFinder } from "../../idl/lines.ts";
import type { DefinitionKind } from "../facts.ts";
import { Char } from "../reading/characters.ts";
import type { NewDefinition } from "../reading/drafts.ts";
import { firstParagraph, uncomment } from "../reading/text.ts";

const LONGEST_VALUE = 160;
const NOT_DOCUMENTATION =
  /^[\s*!/]*(@|#|eslint|biome-|prettier-|istanbul|copyright|licen[sc]e|spdx|<reference|[-=/]{4})/i;

/** A definition's name, and the statement or member that it stands in. */
export interface Site {
  name: string;
  nameAt: number;
  whole: Span;
  exported?: boolean;
}

export function keyName(key: PropertyKey, computed: boolean): string | undefined {
  if (key.type === "Literal") return String(key.value);
  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  if (!computed) return key.type === "Identifier" ? key.name : undefined;
  const isWellKnown =
    key.type === "MemberExpression" && key.object.type === "Identifier" && key.object.name === "Symbol";
  return isWellKnown && key.property.type === "Identifier" ? `[Symbol.${key.property.name}]` : undefined;
}

export class Source {
  readonly lineOf: (offset: number) => number;
  private readonly commentEndingOn = new Map<number, Comment>();

  constructor(
    readonly text: string,
    private readonly comments: Comment[],
  ) {
    this.lineOf = lineFinder(text);
    for (const comment of comments) this.commentEndingOn.set(this.lineOf(comment.end), comment);
  }

  /** Its signature runs up to `bodyAt`; without one, it is the first line. */
  heading({ name, nameAt, whole, exported }: Site, kind: DefinitionKind, bodyAt?: number): NewDefinition {
    const { text } = this;
    const commentAt = this.commentStart(whole.start);
    const comment = commentAt < whole.start ? text.slice(commentAt, whole.start) : "";
    const lineAt = nameAt - whole.start > LONGEST_VALUE * 50 ? nameAt : this.lineStart(nameAt, whole.start);
    const signature = text.slice(lineAt, bodyAt ?? Math.min(whole.end, nameAt + LONGEST_VALUE));
    return {
      name,
      kind,
      line: this.lineOf(nameAt),
      firstLine: this.lineOf(commentAt),
      lastLine: this.lineOf(whole.end - 1),
      signature: trimEnding(bodyAt === undefined ? (signature.split("\n", 1)[0] as string) : signature),
      doc: comment && !NOT_DOCUMENTATION.test(comment) ? uncomment(comment) : undefined,
      exported,
    };
  }

  /** The block comment that only blanks part from an offset. */
  commentBefore(offset: number): string | undefined {
    let end = offset;
    while (this.text.charCodeAt(end - 1) <= Char.space) end--;
    const comment = this.text[end - 1] === "/" ? this.commentEndingOn.get(this.lineOf(end)) : undefined;
    return comment?.end === end ? comment.value : undefined;
  }

  /** The first comment that describes the file, and not the declaration below it. */
  fileDoc(firstStatementAt: number, isDeclaration: boolean): string | undefined {
    const end = isDeclaration ? this.commentStart(firstStatementAt) : firstStatementAt;
    const last = this.comments.findIndex((comment) => comment.end > end);
    const leading = this.comments.slice(0, last < 0 ? undefined : last).filter(({ start }) => this.text[start] === "/");
    const paragraphs = uncomment(this.text.slice(leading[0]?.start ?? end, end).replaceAll("*/", "\n"))
      .replace(/^@(file(overview)?|module|packageDocumentation|description)\b/gm, "")
      .split(/\n\s*\n/);
    if (/copyright|licen[sc]e/i.test(paragraphs.join())) return undefined;
    const doc = paragraphs.find((paragraph) => paragraph.trim() && !NOT_DOCUMENTATION.test(paragraph));
    return doc && firstParagraph(doc);
  }

  private lineStart(offset: number, earliest: number): number {
    return earliest + this.text.slice(earliest, offset).lastIndexOf("\n") + 1;
  }

  /** Where the comments directly above an offset start, or that offset. */
  private commentStart(offset: number): number {
    let start = offset;
    for (;;) {
      const comment = this.commentEndingOn.get(this.lineOf(start) - 1);
      if (!comment || start - comment.end > LONGEST_VALUE || this.text.slice(comment.end, start).trim()) return start;
      const before = this.text.slice(
        this.lineStart(comment.start, Math.max(0, comment.start - LONGEST_VALUE)),
        comment.start,
      );
      if (before.trim() || this.text[comment.start] !== "/") return start;
      start = comment.start;
      if (comment.type === "Block") return start;
    }
  }
}

function trimEnding(signature: string): string {
  const text = signature.trimEnd();
  if (text.endsWith("=>")) return text.slice(0, -2);
  return /[;,{]$/.test(text) ? text.slice(0, -1) : text;
}
