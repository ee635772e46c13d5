// The variables of shell commands, wherever those stand: in a script, a recipe, a Dockerfile or a step of CI.
import type { TextFound } from "./found.ts";
import { matchesIn, without } from "./matches.ts";
import { setSetting } from "./settings.ts";

const NAME = "[A-Z][A-Z\\d_]+";
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|\$\([^()\n]*\)|[^\s"'();&|\`])*`;
/** `$A`, `${A}`, `${A:-default}`, Spring's `${A:default}` and the collector's `${env:A}`. */
const EXPANSION = new RegExp(
  String.raw`\$(?:\{(?:env:)?(${NAME})(?:(:?[-=+]|:(?!\?))([^}\n]*))?(?![\w.])|(${NAME})\b)`,
  "g",
);
const ASSIGNMENT = new RegExp(String.raw`(?<![^\s;&|("'@])(${NAME})=(${VALUE})`, "g");
const PASSED_ON = new RegExp(String.raw`(?<!\S)(?:export|-e|--env|--build-arg) +(${NAME})(?![\w=])`, "g");
const EXPORTS = /(\b(export|env|declare -x|ENV|ARG)\b.*|-e|--env|--build-arg|--set-env-vars|Environment=) *["']?$/;
const COMMAND_FOLLOWS = /^[ \t]+(?!then\b|fi\b|do\b)[\w./$"\\]/;
const LOCAL = new RegExp(String.raw`\b(?:for|read(?: +-\w+)*|local|select|getopts +\S+) +(${NAME})\b`, "g");
const QUOTES = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g;
/** The shell sets these itself. */
const BUILT_IN =
  /^(BASH\w*|(OLD)?PWD|RANDOM|IFS|LINENO|OPT(ARG|IND)|E?UID|PPID|SECONDS|REPLY|OSTYPE|FUNCNAME|PIPESTATUS|PATH|HOME|SHELL)$/;

/** `own` are the names that the file gives a value itself. */
export function readExpansions(text: string, found: TextFound, own: ReadonlySet<string> = new Set()): void {
  for (const [[, braced, operator, fallback, bare], here] of matchesIn(text, EXPANSION, found)) {
    const name = (braced ?? bare) as string;
    if (!own.has(name) && !BUILT_IN.test(name)) here.reads("env", name, { fallback: operator && fallback });
  }
}

/** A variable that a script sets and does not export is its own, and no part of the environment. */
export function readCommands(commands: string, found: TextFound): void {
  const own = new Set([...commands.matchAll(LOCAL)].map(([, name]) => name as string));
  const exported = new Set<string>();
  for (const [[, name = ""], here] of matchesIn(commands, PASSED_ON, found)) {
    exported.add(name);
    here.declares("env", name);
  }
  for (const [{ 0: whole, 1: name = "", 2: value = "", index }, here] of matchesIn(commands, ASSIGNMENT, found)) {
    const before = commands.slice(Math.max(commands.lastIndexOf("\n", index) + 1, index - 200), index);
    const after = commands.slice(index + whole.length, index + whole.length + 80);
    const isSaid = /\b(echo|printf|log\w*)\b[^;&|]*$/.test(before);
    if (BUILT_IN.test(name) || (isSaid && !after.includes("GITHUB_ENV"))) continue;
    if (isSaid || EXPORTS.test(before) || COMMAND_FOLLOWS.test(after))
      setSetting({ thing: "env", name }, value.replace(/^["']|["']$/g, ""), here);
    else if (!exported.has(name) && !value.split(/\W/).includes(name)) own.add(name);
  }
  readExpansions(
    commands.replace(QUOTES, (quoted) => (quoted.startsWith("'") ? without(quoted, /.+/g) : quoted)),
    found,
    own,
  );
}
