// Takes the preprocessor's lines out of a file. The text keeps its length, so positions stay true.

export interface Directive {
  name: string;
  /** What follows the name, on one line and without comments. */
  rest: string;
  start: number;
  end: number;
}

interface Arm {
  start: number;
  end: number;
  isDead: boolean;
}

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|R"([^\s()\\"]{0,16})\([\s\S]*?(?:\)\1"|$)|"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/g;
const DIRECTIVE = /^[ \t]*#[ \t]*(\w*)((?:\\\n|.)*)/gm;

export type Edit = [start: number, end: number, replacement?: string];

/** Overwrites each range with its replacement and blanks. A range inside an earlier one is ignored. */
export function overwrite(text: string, edits: Edit[]): string {
  let result = "";
  let at = 0;
  for (const [start, end, replacement = ""] of edits.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start < at) continue;
    result += text.slice(at, start) + replacement.padEnd(end - start);
    at = end;
  }
  return result + text.slice(at);
}

/** Nothing for a comment or a lone quote, and the shortest literal for any other. */
function standIn(part: string): string {
  if (part[0] === "/" || part.length < 2) return "";
  return part[0] === "'" ? "0" : '""';
}

/** `code` holds neither directives nor comments, and its literals are empty. */
export function splitDirectives(text: string): { code: string; directives: Directive[] } {
  const bare = text.replace(COMMENT_OR_LITERAL, (part) => standIn(part).padEnd(part.length));
  const directives = [...bare.matchAll(DIRECTIVE)].map(({ 0: whole, 1: name = "", 2: rest = "", index: start }) => {
    const end = start + whole.length;
    const written = name.startsWith("i") ? text.slice(end - rest.length, end) : rest;
    return { name, rest: written.replaceAll("\\\n", " ").trim(), start, end };
  });
  const code = overwrite(
    bare,
    directives.map(({ start, end }) => [start, end]),
  );
  return { code: overwrite(code, unreadableArms(code, directives)), directives };
}

/** All arms of an `#if` are read when each holds whole declarations or statements, and else only the first. */
function unreadableArms(code: string, directives: Directive[]): Edit[] {
  const edits: Edit[] = [];
  const open: Arm[][] = [];
  for (const { name, rest, start, end } of directives) {
    if (!/^(if|el|endif)/.test(name)) continue;
    if (name.startsWith("if")) open.push([]);
    const arms = open.at(-1) ?? [];
    const previous = arms.at(-1);
    if (previous) previous.end = start;
    if (name !== "endif") {
      arms.push({ start: end, end, isDead: /^0\s*(\/|$)/.test(rest) });
      continue;
    }
    open.pop();
    const live = arms.filter(({ isDead }) => !isDead);
    const areWhole = live.length < 2 || live.every((arm) => isWhole(code.slice(arm.start, arm.end)));
    for (const arm of arms) if (arm.isDead || (!areWhole && arm !== live[0])) edits.push([arm.start, arm.end]);
  }
  return edits;
}

function isWhole(arm: string): boolean {
  const text = arm.trim();
  if (/^else\b/.test(text) || text.split("{").length !== text.split("}").length) return false;
  return /(^|[;}]|\b[A-Z_]{4,})$/.test(text.slice(-40));
}
