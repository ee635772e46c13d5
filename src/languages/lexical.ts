// Tells code from strings and comments in any language, by the marks that most of them share. It errs towards "not code".

export type TextKind = "code" | "string" | "comment";

/** What is never closed runs to the end of the text, so that no opening mark is searched from twice. */
const upTo = (end: string) => `[^]*?(?:${end}|$(?![^]))`;

const COMMENTS = [
  String.raw`(?<![:\w/])//.*`,
  String.raw`(?<!\S)#(?![\w[{$]).*|^#(?!\[|include|define|if|else|elif|import).*`,
  String.raw`(?<![\w/.*])/\*` + upTo(String.raw`\*/`),
  String.raw`(?<!\S)-- .*`,
  `<!--${upTo("-->")}|<%#${upTo("%>")}`,
  String.raw`\{\{--` + upTo(String.raw`--\}\}`),
];
const STRINGS = [
  `"""${upTo('"""')}|'''${upTo("'''")}`,
  `<<[<~-]?["']?(?<tag>[A-Z_]{2,})${upTo(String.raw`^[ \t]*\k<tag>\b`)}`,
  String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`,
  "`(?:[^`\\\\]|\\\\[^])*`",
];
const NOT_CODE = new RegExp(`(?<comment>${COMMENTS.join("|")})|${STRINGS.join("|")}`, "gm");

/** What lies at each of these offsets, which ascend. */
export function kindsAt(text: string, offsets: readonly number[]): TextKind[] {
  NOT_CODE.lastIndex = 0;
  let match = NOT_CODE.exec(text);
  return offsets.map((offset) => {
    while (match && match.index + match[0].length <= offset) match = NOT_CODE.exec(text);
    if (!match || match.index > offset) return "code";
    if (match.groups?.comment !== undefined) return "comment";
    return /[$#]\{[^}"'`]*$/.test(text.slice(Math.max(match.index, offset - 80), offset)) ? "code" : "string";
  });
}
