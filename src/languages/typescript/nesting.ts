// The native parser recurses without a limit, and an overflow of its stack would end the whole process.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import type { ParserOptions } from "oxc-parser";
import { Char } from "../reading/characters.ts";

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

/**
 * Guesses how deep the parser's stack is. Brackets and operators add weight, and the end of an item or a statement
 * drops it to the floor of the bracket around it:
 *
 *     f(a ? b : c, d)       3 after "(", 4 after "?", 3 after ",", 0 after ")"
 */
class Depth {
  weight = 0;
  floor = 0;
  /** How many `<` are open. A comma between them ends no item. */
  angles = 0;
  /** The floor and the weight before each open bracket. */
  private readonly outer: number[] = [];

  pass(mark: Mark, text: string, at: number): void {
    const code = text.charCodeAt(at);
    switch (mark) {
      case Mark.operator:
        this.weight++;
        if (code === Char.less) this.angles++;
        break;
      case Mark.opener:
        this.outer.push(this.floor, this.weight);
        this.weight += BRACKET_WEIGHT;
        this.floor = this.weight;
        break;
      case Mark.closer:
        this.weight = this.outer.pop() ?? 0;
        this.floor = this.outer.pop() ?? 0;
        if (code === Char.closeBrace && precedesElse(text, at)) this.weight++;
        break;
      case Mark.comma:
        if (this.angles === 0) this.weight = this.floor;
        break;
      case Mark.semicolon:
        if (precedesElse(text, at)) this.weight++;
        else {
          this.weight = this.floor;
          this.angles = 0;
        }
    }
  }
}

/** Each `else if` lies inside the one before it. */
function precedesElse(text: string, at: number): boolean {
  ELSE.lastIndex = at + 1;
  return ELSE.test(text);
}

/** Where the text may be nested too deeply. It does not know strings from code, so it raises false alarms. */
function suspectAt(text: string): number | undefined {
  const depth = new Depth();
  let runStart = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const mark = code <= Char.lastAscii ? MARKS[code] : Mark.none;
    if (mark) {
      if (at - runStart > SAFE_RUN) return runStart;
      depth.pass(mark, text, at);
      if (depth.weight > SAFE_WEIGHT) return at;
      runStart = at;
    } else if (code === Char.greater && depth.angles > 0) depth.angles--;
    else if (code === Char.lineFeed && text.charCodeAt(at + 1) === Char.lineFeed) depth.weight = depth.floor;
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
