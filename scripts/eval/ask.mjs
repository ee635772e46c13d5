// Puts cases to the product, in homes of their own.
import fs from "node:fs";
import path from "node:path";
import { where } from "./arithmetic.mjs";
import { emptyCheckout, moveTo } from "./checkouts.mjs";
import { connect, run } from "./driver.mjs";

export const SETUP_TIMEOUT_MS = 20 * 60_000;

export const MAX_TOKENS = 50_000;

const MAX_PAGES = 100;

export function freshHome({ folder, project, config }, name) {
  const home = path.join(folder, "homes", name);
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  if (config) fs.copyFileSync(config, path.join(home, "loregate.yaml"));
  return { project, home, cwd: home };
}

/** A fresh home with these repositories indexed. */
export async function indexed(bench, name, repos) {
  bench.log?.(`indexing ${name}`);
  const product = freshHome(bench, name);
  const folders = repos.map((repo) => moveTo(bench, emptyCheckout(bench, name, repo), repo.commit));
  await command({ ...product, timeoutMs: SETUP_TIMEOUT_MS }, "index", ...folders);
  return product;
}

/** The output of a command that has to succeed. */
export async function command(product, ...args) {
  const { status, stdout, stderr, timedOut } = await run(args, product);
  if (status === 0) return stdout;
  const exit = status === null ? "was killed" : `ended with exit ${status}`;
  const ending = timedOut ? "timed out" : exit;
  throw new Error(`loregate ${args.slice(0, 2).join(" ")} ${ending}: ${(stderr || stdout).slice(-2_000).trim()}`);
}

/** Puts each case to a stdio server, which is started anew after a failure so that one crash costs one case. */
export async function askEach(product, cases, { ask, judge }) {
  const outcomes = [];
  let client = await connect([], product);
  try {
    for (const item of cases) {
      if (outcomes.at(-1)?.error) client = await client.close().then(() => connect([], product));
      outcomes.push(
        await attempt(
          () => ask(client, item),
          (answer) => judge(item, answer),
        ),
      );
    }
  } finally {
    await client.close();
  }
  return outcomes;
}

/** A call that fails, or whose answer has the wrong shape, is judged as an empty answer. */
export async function attempt(ask, judge) {
  const start = performance.now();
  try {
    const answer = await ask();
    const ms = performance.now() - start;
    const remarks = { candidates: answer.candidates, suggestions: answer.suggestions, notes: answer.meta?.notes };
    return { ...judge(answer), ms, remarks };
  } catch (error) {
    return { ...judge({}), error: error.message };
  }
}

export async function callTool(client, name, args) {
  const { isError, answer, text } = await client.callTool(name, args);
  if (isError || !answer) throw new Error(`${name}: ${answer?.error?.message ?? text.slice(0, 200)}`);
  return answer;
}

/** Every page of the edges into a target. */
export async function incoming(client, target, kinds) {
  const pages = [];
  let cursor;
  do {
    if (pages.length === MAX_PAGES) throw new Error(`graph_neighbors: still a next_cursor after ${MAX_PAGES} pages`);
    pages.push(
      await callTool(client, "graph_neighbors", { target, direction: "in", kinds, max_tokens: MAX_TOKENS, cursor }),
    );
    cursor = pages.at(-1).next_cursor;
  } while (cursor);
  const lists = ["edges", "possible", "mentions"].map((key) => [key, pages.flatMap((page) => page[key] ?? [])]);
  return { ...pages[0], ...Object.fromEntries(lists) };
}

export const casesOf = (cases, key, name, { limit }) => where(cases, key, name).slice(0, limit);
