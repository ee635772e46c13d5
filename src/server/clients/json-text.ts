// Edits of JSON with comments that can be undone to the byte. jsonc-parser's own edits format the neighbouring lines anew.
import { isDeepStrictEqual } from "node:util";
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from "jsonc-parser";

/** What an edit found empty, as it was written, by its path. Undoing the edit leaves these, and prunes all others. */
export type Empties = Record<string, string>;

/** Among the empties, the white space at the end of a file, where an edit had to alter it. */
export const END_OF_FILE = "end";
/** As the last step of a path, the end of a list. */
export const APPEND = -1;

const endOf = ({ offset, length }: Node) => offset + length;
const splice = (text: string, from: number, to: number, insert = "") => text.slice(0, from) + insert + text.slice(to);
const isBare = (text: string, node: Node) => /^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node)));

export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function valueAt(text: string, path: JSONPath = []): unknown {
  const node = nodeAt(text, path);
  return node && structuredClone(getNodeValue(node));
}

/** Makes the objects and the list that lead there, if need be. */
export function setAt(given: string, path: JSONPath, value: unknown, empties: Empties): string {
  if (isDeepStrictEqual(valueAt(given, path), value)) return given;
  const lineEnd = lineEndOf(given);
  const isNew = !nodeAt(given, []);
  const text = isNew ? `${given.trimEnd()}${given.trim() && lineEnd}{}${lineEnd}` : given;
  if (isNew) empties[END_OF_FILE] = given.slice(given.trimEnd().length);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const indent = (depth: number) => lineEnd + unit.repeat(depth);
  const written = (part: unknown, depth: number) => JSON.stringify(part, null, unit).replaceAll("\n", indent(depth));

  let depth = path.length;
  let node = nodeAt(text, path);
  if (node) return splice(text, node.offset, endOf(node), written(value, depth));
  while (!node) node = nodeAt(text, path.slice(0, --depth));
  const key = path[depth];
  if (node.type !== (key === APPEND ? "array" : "object")) {
    throw new Error(`${depth > 0 ? `"${path[depth - 1]}"` : "it"} is not ${key === APPEND ? "a list" : "an object"}.`);
  }
  const inner = path.slice(depth + 1).reduceRight((part, step) => (step === APPEND ? [part] : { [step]: part }), value);
  const member = `${indent(depth + 1)}${key === APPEND ? "" : `${JSON.stringify(key)}: `}${written(inner, depth + 1)}`;
  const close = endOf(node) - 1;
  if (isBare(text, node)) {
    if (!isNew) empties[JSON.stringify(path.slice(0, depth))] = text.slice(node.offset, endOf(node));
    return splice(text, node.offset + 1, close, member + indent(depth));
  }
  const at = text.slice(0, close).trimEnd().length;
  const last = node.children?.at(-1);
  if (!last) return splice(text, at, at, member);
  if (commaBetween(text, endOf(last), close) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
}

/** Takes a value out, and with it whatever was made only to hold it. */
export function removeAt(text: string, path: JSONPath, empties: Empties): string {
  const node = nodeAt(text, path);
  if (!node) return text;
  if (path.length === 0) {
    const end = empties[END_OF_FILE];
    return end === undefined ? text : splice(text, node.offset, endOf(node)).trimEnd() + end;
  }
  const member = node.parent?.type === "property" ? node.parent : node;
  const holder = member.parent as Node;
  const siblings = holder.children ?? [];
  const [before, after] = [-1, 1].map((step) => siblings[siblings.indexOf(member) + step]);
  const comma =
    commaBetween(text, endOf(member), after?.offset ?? endOf(holder)) ??
    (before && commaBetween(text, endOf(before), member.offset));
  const spaced = comma === undefined ? text : splice(text, comma, comma + 1, "\0");
  // The line break before it goes too, unless that would pull what follows into a comment.
  const endsLine = /^\0?[ \t]*[\r\n]/.test(spaced.slice(endOf(member)));
  const lead = text.slice(0, member.offset).trimEnd();
  const followsComment = stripComments(`${lead}x`, " ").endsWith(" ");
  const rest = splice(spaced, endsLine || !followsComment ? lead.length : member.offset, endOf(member)).replace(
    "\0",
    "",
  );

  const above = path.slice(0, -1);
  const left = nodeAt(rest, above);
  if (!left || !isBare(rest, left)) return rest;
  const original = empties[JSON.stringify(above)];
  const tidy = splice(rest, left.offset, endOf(left), original ?? (left.type === "array" ? "[]" : "{}"));
  return original === undefined ? removeAt(tidy, above, empties) : tidy;
}

function commaBetween(text: string, from: number, to: number): number | undefined {
  const gap = text.slice(from, to).replace(/\/\*.*?\*\/|\/\/[^\r\n]*/gs, (comment) => " ".repeat(comment.length));
  return gap.includes(",") ? from + gap.indexOf(",") : undefined;
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [problem] = errors;
  if (!problem) return root && findNodeAtLocation(root, path);
  throw new Error(`${printParseErrorCode(problem.error)} on line ${text.slice(0, problem.offset).split("\n").length}.`);
}
