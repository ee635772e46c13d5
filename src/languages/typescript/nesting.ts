// The native parser recurses without a limit, and an overflow of its stack would end the whole process.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import type { ParserOptions } from "oxc-parser";

/** A bracket costs the parser about as much stack as three operators do. */
const BRACKET_WEIGHT = 3;
const SAFE_WEIGHT = 1200;
/** Prefixes such as `-` and `await` are not weighed: they are cheap, so only a very long run of them matters. */
const SAFE_RUN = 12_000;
const TRIAL_TIMEOUT_MS = 30_000;

/** Parses standard input on half the stack that the indexer's threads have. */
const TRIAL = `
  const [, parser, options] = process.argv;
  new (require("node:worker_threads").Worker)(
    "const [parser, ...rest] = require('node:worker_threads').workerData; require(parser).parseSync('', ...rest).program",
    {
      eval: true,
      workerData: [parser, require("node:fs").readFileSync(0, "utf8"), JSON.parse(options)],
      resourceLimits: { stackSizeMb: 2 },
    },
  );`;

enum Mark {
  none,
  opener,
  closer,
  operator,
  comma,
  semicolon,
}

const MARKS = new Uint8Array(128);
for (const [mark, characters] of ["", "([{", ")]}", "=?<!", ",", ";"].entries()) {
  for (const character of characters) MARKS[character.charCodeAt(0)] = mark;
}
const ELSE = /\s*else\b/y;

/** Where the text may be nested too deeply. It does not know strings from code, so it raises false alarms. */
function suspectAt(text: string): number | undefined {
  const outer: number[] = [];
  let floor = 0;
  let weight = 0;
  let angles = 0;
  let runStart = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const mark = code < 128 ? MARKS[code] : Mark.none;
    if (!mark) {
      if (code === 62 && angles > 0) angles--;
      else if (code === 10 && text.charCodeAt(at + 1) === 10) weight = floor;
      continue;
    }
    if (at - runStart > SAFE_RUN) return runStart;
    if (mark === Mark.operator) {
      weight++;
      if (code === 60) angles++;
    } else if (mark === Mark.opener) {
      outer.push(floor, weight);
      floor = weight += BRACKET_WEIGHT;
    } else if (mark === Mark.closer) {
      weight = outer.pop() ?? 0;
      floor = outer.pop() ?? 0;
    }
    if (mark === Mark.semicolon || code === 125) {
      ELSE.lastIndex = at + 1;
      if (ELSE.test(text)) weight++;
      else if (mark === Mark.semicolon) [weight, angles] = [floor, 0];
    } else if (mark === Mark.comma && angles === 0) weight = floor;
    if (weight > SAFE_WEIGHT) return at;
    runStart = at;
  }
  return text.length - runStart > SAFE_RUN ? runStart : undefined;
}

/** Where to cut a text that the parser would not survive. The rare suspect is tried in a process of its own. */
export function tooDeepAt(text: string, options: ParserOptions): number | undefined {
  const at = suspectAt(text);
  if (at === undefined) return undefined;
  const parser = createRequire(import.meta.url).resolve("oxc-parser");
  const { status } = spawnSync(process.execPath, ["--eval", TRIAL, parser, JSON.stringify(options)], {
    input: text,
    stdio: ["pipe", "ignore", "ignore"],
    timeout: TRIAL_TIMEOUT_MS,
  });
  return status === 0 ? undefined : at;
}
