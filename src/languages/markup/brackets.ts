const PAIRS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const PART = /[()[\]{}"'`]|\/[/*]/g;
/** A quote that is not closed on its line is an apostrophe in text. */
const STRINGS: Record<string, RegExp> = {
  '"': /"(?:[^"\\\n]|\\.){0,4000}"/y,
  "'": /'(?:[^'\\\n]|\\.){0,4000}'/y,
};
/** So that a file full of brackets that never close is still read in linear time. */
const LONGEST_CODE = 100_000;

/** Code in a template that never ends. Nothing after it can be told from text. */
export class Unclosed extends Error {
  constructor(text: string, offset: number) {
    super(`what opens on line ${text.slice(0, offset).split("\n").length} is never closed`);
  }
}

/** The offset of the next `mark`, which closes what opens at `start`. */
export function endOf(text: string, mark: string, start: number, from = start): number {
  const end = text.indexOf(mark, from);
  if (end < 0) throw new Unclosed(text, start);
  return end;
}

/** The offset after the string or comment that starts at `at`, in a language of C's family. */
export function afterQuoted(text: string, at: number): number {
  const first = text[at] as string;
  if (first === "`") return afterTemplateString(text, at);
  if (first !== "/") {
    const string = STRINGS[first] as RegExp;
    string.lastIndex = at;
    return string.test(text) ? string.lastIndex : at + 1;
  }
  // In a regular expression, or in an address.
  if (text[at - 1] === "\\" || text[at - 1] === ":") return at + 2;
  return text[at + 1] === "*" ? endOf(text, "*/", at, at + 2) + 2 : text.indexOf("\n", at) + 1 || text.length;
}

function afterTemplateString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === "`") return at + 1;
    if (text[at] === "\\") at++;
    else if (text[at] === "$" && text[at + 1] === "{") at = closingBracket(text, at + 1);
  }
  throw new Unclosed(text, start);
}

/** The offset of the bracket that closes the one at `start`, past strings and comments. */
export function closingBracket(text: string, start: number, limit = LONGEST_CODE): number {
  const opening = text[start] as string;
  let depth = 0;
  for (let at = start; at < start + limit; ) {
    PART.lastIndex = at;
    const match = PART.exec(text);
    if (!match) break;
    const [part] = match;
    if (part === opening) depth++;
    if (part === PAIRS[opening] && --depth === 0) return match.index;
    at = /["'`/]/.test(part) ? afterQuoted(text, match.index) : match.index + 1;
  }
  throw new Unclosed(text, start);
}
