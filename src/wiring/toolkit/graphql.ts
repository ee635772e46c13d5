// GraphQL's root fields, each an operation such as `Query.user`. Documents in code have holes, so they are only scanned.
import type { Found, Target, TextFound } from "./found.ts";

const TOKEN = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|#.*|\{\}|\.\.\.|[@$]?\w+|[{}():\n]/g;
export const ROOT_TYPES = /^(query|mutation|subscription)$/i;

/** `root` in any case; `field` also as Python, Ruby, Go or C# spell it. */
export function addResolver(root: string, field: string, handler: Target, found: Pick<Found, "route">): void {
  const path = field
    .replace(/(?<=[a-z\d])_([a-z\d])/g, (_, letter: string) => letter.toUpperCase())
    .replace(/^[A-Z]/, (first) => first.toLowerCase());
  found.route({ method: rootName(root), path, handler, isProcedure: true });
}

const rootName = (root: string) => root.charAt(0).toUpperCase() + root.slice(1).toLowerCase();

/** The fields that a schema's root types declare, and those that operations select. `found` stands at the first line. */
export function scanDocument(text: string, found: TextFound): void {
  const tokens: [word: string, line: number][] = [];
  let line = found.line;
  let parentheses = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "(" || token === ")") parentheses += token === "(" ? 1 : -1;
    else if (parentheses === 0 && /^([\w:{}]|\.\.\.)/.test(token) && token !== "{}") tokens.push([token, line]);
    line += token.split("\n").length - 1;
  }
  let [depth, heading]: [number, string[]] = [0, []];
  for (const [at, [word, wordLine]] of tokens.entries()) {
    if (word === "{" || word === "}") {
      depth += word === "{" ? 1 : -1;
      if (depth === 0) heading = [];
    } else if (depth === 0) heading.push(word);
    if (depth !== 1 || !/^\w/.test(word)) continue;
    const before = tokens[at - 1]?.[0];
    const after = tokens[at + 1]?.[0];
    const declared = heading.includes("type") ? heading[heading.lastIndexOf("type") + 1] : undefined;
    const [operation = "query"] = heading;
    if (declared && ROOT_TYPES.test(declared) && after === ":")
      found.at(wordLine).route({ method: rootName(declared), path: word, isProcedure: true });
    const isField = after !== ":" && before !== "..." && before !== "on" && !word.startsWith("__");
    if (!declared && ROOT_TYPES.test(operation) && isField) found.at(wordLine).link(`${rootName(operation)}.${word}`);
  }
}
