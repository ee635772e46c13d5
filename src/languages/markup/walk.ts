// Walks HTML as templates write it: tolerant of tags that never close, and with code between and inside them.
import { closingBracket, endOf } from "./brackets.ts";

export interface Attribute {
  name: string;
  start: number;
  /** Without its quotes. Code keeps its braces. */
  value: string | undefined;
  valueAt: number;
}

export interface Tag {
  name: string;
  start: number;
  /** The offset after its `>`. */
  end: number;
  attributes: Attribute[];
}

export interface Visitor {
  /** May give what to do when the element ends. */
  open(tag: Tag): (() => void) | undefined;
  /** The content of a script or a style. */
  raw?(tag: Tag, end: number): void;
  /** Finds a `<`, and whatever may start code between tags. It has the flag `g`. */
  marks: RegExp;
  /** Reads the code that starts at an offset, and gives the offset after it. */
  code(at: number): number;
  /** Whether attributes hold code in braces. */
  hasBraces?: boolean;
}

const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const TAG_NAME = /<(\/?)([a-zA-Z][^\s/<>{]*|(?=>))/y;
const ATTRIBUTE_NAME = /[^\s/<>="'{]+/y;
const EQUALS = /\s*=\s*/y;
const UNQUOTED = /(?:[^\s>/]|\/(?!>))*/y;

export const attributeOf = ({ attributes }: Tag, name: string): Attribute | undefined =>
  attributes.find((attribute) => attribute.name === name);

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Walks to `end`, or with `isOneElement` to the end of the element that starts here. Gives where it stopped. */
export function walkMarkup(text: string, visitor: Visitor, start = 0, end = text.length, isOneElement = false): number {
  const open: { name: string; close: (() => void) | undefined }[] = [];
  const openCounts = new Map<string, number>();
  const closeOne = (): string | undefined => {
    const element = open.pop();
    if (element) openCounts.set(element.name, (openCounts.get(element.name) ?? 1) - 1);
    element?.close?.();
    return element?.name;
  };
  let at = start;
  try {
    do {
      const mark = matchAt(visitor.marks, text, at);
      if (!mark || mark.index >= end) return end;
      const [written, slash, name = ""] = matchAt(TAG_NAME, text, mark.index) ?? [];
      if (mark[0] !== "<") at = visitor.code(mark.index);
      else if (text.startsWith("<!--", mark.index)) at = endOf(text, "-->", mark.index) + 3;
      else if (!written) at = mark.index + 1;
      else if (slash) {
        at = endOf(text, ">", mark.index) + 1;
        if (openCounts.get(name)) while (closeOne() !== name);
      } else {
        const tag = readTag(text, name, mark.index, visitor.hasBraces);
        const isEmpty = text[tag.end - 2] === "/" || VOID.test(name);
        at = tag.end;
        open.push({ name, close: visitor.open(tag) });
        openCounts.set(name, (openCounts.get(name) ?? 0) + 1);
        if (isEmpty) closeOne();
        else if (name === "script" || name === "style") {
          at = endOf(text, `</${name}`, tag.start, at);
          visitor.raw?.(tag, at);
        }
      }
    } while (!isOneElement || open.length > 0);
    return at;
  } finally {
    while (open.length > 0) closeOne();
  }
}

export function readTag(text: string, name: string, start: number, hasBraces = false): Tag {
  const attributes: Attribute[] = [];
  let at = start + 1 + name.length;
  while (at < text.length && text[at] !== ">" && text[at] !== "<") {
    const written = matchAt(ATTRIBUTE_NAME, text, at)?.[0] ?? "";
    if (!written && !(hasBraces && text[at] === "{")) {
      at++;
      continue;
    }
    const equals = written ? matchAt(EQUALS, text, at + written.length)?.[0] : "";
    const from = at + written.length + (equals?.length ?? 0);
    const to = equals === undefined ? from : endOfValue(text, from, hasBraces);
    const quotes = to > from && (text[from] === '"' || text[from] === "'") ? 1 : 0;
    const value = equals === undefined ? undefined : text.slice(from + quotes, to - quotes);
    attributes.push({ name: written, start: at, value, valueAt: from + quotes });
    at = to;
  }
  return { name, start, end: text[at] === ">" ? at + 1 : at, attributes };
}

function endOfValue(text: string, start: number, hasBraces: boolean): number {
  const first = text[start];
  if (hasBraces && first === "{") return closingBracket(text, start) + 1;
  if (first !== '"' && first !== "'") return start + (matchAt(UNQUOTED, text, start)?.[0].length ?? 0);
  return endOf(text, first, start, start + 1) + 1;
}
