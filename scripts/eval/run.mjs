// Repeats the manual's accuracy figures. A whole run of a set rewrites its part of figures.json, so that a change of
// ranking shows in a diff.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { score } from "./score.mjs";
import { render } from "./table.mjs";

const USAGE = `usage: npm run eval -- --repos DIR [SET...] [--only NAME,...] [--limit N] [--misses] [--json]
                       [--config FILE] [--project DIR]`;
const SETS = new URL("sets/", import.meta.url);
const FIGURES = new URL("figures.json", import.meta.url);

const text = { type: "string" };
const flag = { type: "boolean" };

function readArguments() {
  const options = { repos: text, only: text, limit: text, project: text, config: text, json: flag, misses: flag };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const known = readdirSync(SETS).map((file) => path.basename(file, ".json"));
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no set "${unknown}". The sets are ${known.join(", ")}.`);
  if (!values.repos) throw new Error(`--repos is needed.\n${USAGE}`);
  if (values.limit && !/^[1-9]\d*$/.test(values.limit)) throw new Error("--limit takes a whole number from 1.");
  const limit = values.limit && Number(values.limit);
  return { ...values, sets: positionals.length > 0 ? positionals : known, only: values.only?.split(","), limit };
}

/** Times are left out, since they differ from run to run. */
function record(name, { overall, groups }) {
  const figures = { ...JSON.parse(readFileSync(FIGURES, "utf8")), [name]: { overall, ...groups } };
  const steady = (key, value) => {
    if (key.endsWith("_ms")) return undefined;
    return typeof value === "number" ? Number(value.toFixed(3)) : value;
  };
  writeFileSync(FIGURES, `${JSON.stringify(figures, steady, 2)}\n`);
}

try {
  const { sets, json, misses, ...options } = readArguments();
  const isWhole = !(options.only || options.limit || options.config || options.project);
  for (const name of sets) {
    const report = await score(new URL(`${name}.json`, SETS), { ...options, log: console.error });
    console.log(json ? JSON.stringify({ ...report, misses: misses && report.misses }) : render(report, misses));
    if (isWhole) record(name, report);
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
