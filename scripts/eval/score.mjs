// Scores the built product on one set, through its public interface alone. Each set's "about" defines its figures.
import fs from "node:fs";
import path from "node:path";
import { tally } from "./arithmetic.mjs";
import { CACHE } from "./checkouts.mjs";
import { findExecutable } from "./driver.mjs";
import { scoreCallers } from "./kinds/callers.mjs";
import { scoreQuestions } from "./kinds/questions.mjs";
import { scoreSearch } from "./kinds/search.mjs";
import { scoreServices } from "./kinds/services.mjs";
import { scoreTasks } from "./kinds/tasks.mjs";
import { scoreTools } from "./kinds/tools.mjs";
import { scoreWiring } from "./kinds/wiring.mjs";

/** Each kind of set: how to recognise it, what --only chooses from, and how to score it. */
const KINDS = [
  { kind: "search", fits: ["repos", "queries"], parts: "repos", measure: scoreSearch },
  { kind: "tasks", fits: ["repos", "tasks"], parts: "repos", measure: scoreTasks },
  { kind: "callers", fits: ["workspaces"], parts: "workspaces", measure: scoreCallers },
  { kind: "services", fits: ["repos", "operations"], parts: "repos", measure: scoreServices },
  { kind: "tools", fits: ["apis", "queries"], parts: "apis", measure: scoreTools },
  { kind: "wiring", fits: ["repos", "wires"], parts: "repos", measure: scoreWiring },
  { kind: "questions", fits: ["repos", "questions"], parts: "repos", measure: scoreQuestions },
];

/** Scores one set. A failed call is a miss; a product that cannot start, index or register makes this throw. */
export async function score(setFile, options) {
  const set = JSON.parse(fs.readFileSync(setFile, "utf8"));
  const match = KINDS.find(({ fits }) => fits.every((key) => Array.isArray(set[key])));
  if (!match) throw new Error(`${setFile} is not an evaluation set.`);
  const { kind, parts, measure } = match;
  const names = set[parts].map((part) => part.name);
  const unknown = options.only?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`This set has no "${unknown}". It has ${names.join(", ")}.`);
  const chosen = set[parts].filter((part) => options.only?.includes(part.name) ?? true);
  findExecutable(options.project);

  fs.mkdirSync(CACHE, { recursive: true });
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(CACHE, "run-")));
  try {
    const { outcomes, overall, groups, baselines } = await measure(set, chosen, { ...options, folder });
    const failures = outcomes.filter((o) => o.error).map(({ label, error }) => ({ label, error }));
    const misses = outcomes
      .filter((o) => o.quality < 1)
      .sort((a, b) => a.quality - b.quality)
      .map(({ label, quality, error, remarks, detail }) => ({ label, quality, error, ...detail, ...remarks }));
    return { kind, overall: { ...overall, ...tally(outcomes) }, groups, baselines, failures, misses };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
