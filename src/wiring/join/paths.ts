// One spelling for the paths of all frameworks, and what a request's address says.
import { HOLE } from "../findings.ts";

/** Ends the name of a parameter that takes the rest of the path. */
export const REST = "...}";

const SPELLINGS: [RegExp, string][] = [
  [/^\^|\\Z$|\/?\??\$$|\{\$\}/g, ""],
  [/(?<=^|\/)\.[*+]$/g, "{rest...}"],
  [/\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)/g, "{$1}"],
  [/<path:(\w+)>|<(\w+)\.\.>/g, "{$1$2...}"],
  [/<(?:[^<>/]*:)?(\w+)>/g, "{$1}"],
  [/(?<=^|\/):(\w+)(?:\([^/]*\)|\{(?:[^{}]|\{[^{}]*\})*\})?\??/g, "{$1}"],
  [/\{(\w+):path\}|\{\*+(\w+)\}/g, "{$1$2...}"],
  [/\{(\w+)[:?=](?:[^{}]|\{[^{}]*\})*\}/g, "{$1}"],
  [/(?<=^|\/)\*\*?$/g, "{rest...}"],
  [/(?<=^|\/)\*(?=\/)/g, "{any}"],
  [/(?<=^|\/)\*(\w+)$/g, "{$1...}"],
  [/\\([.-])/g, "$1"],
];

/** The segments of a route's path or prefix, with each parameter as `{name}`. */
export function segmentsOf(path: string): string[] {
  return SPELLINGS.reduce((text, [pattern, spelling]) => text.replace(pattern, spelling), path)
    .replaceAll(/\s/g, "")
    .split("/")
    .filter(Boolean);
}

export const isParameter = (segment: string): boolean => segment.includes("{");

export interface Address {
  /** Without its port; "" when the code does not say. */
  host: string;
  segments: string[];
  /** Whether the path may lie under a base that the code does not spell out. */
  hasUnknownBase: boolean;
}

export function addressOf(url: string): Address {
  const [, authority = "", path = url] = /^(?:\w+|\{\}):\/\/([^/]*)(.*)$/.exec(url) ?? [];
  const segments = path.split("/").filter(Boolean);
  const hasUnknownBase = authority ? authority === HOLE : path.startsWith(HOLE);
  // The base may end with a slash or not, and a query is often glued to the last segment.
  if (!authority && hasUnknownBase)
    segments.splice(0, 1, ...(/^[\w-]+$/.exec(segments[0]?.slice(HOLE.length) ?? "") ?? []));
  return {
    host: authority.includes(HOLE) ? authority.replace(/[:{].*/, "") : authority.replace(/:\d+$/, ""),
    segments: segments.map((segment, at) =>
      at === segments.length - 1 ? segment.replace(/(?<=\w)\{\}$/, "") : segment,
    ),
    hasUnknownBase,
  };
}
