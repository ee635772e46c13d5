// context_pack on a bug report: how early it lists the fix's files.

import { byGroup, median, pluck, ranksOf, share, tally, where } from "../arithmetic.mjs";
import { askEach, callTool, casesOf, command, freshHome, SETUP_TIMEOUT_MS } from "../ask.mjs";
import { emptyCheckout, git, moveTo } from "../checkouts.mjs";

const MAX_TASK_CHARS = 32_000;

export async function scoreTasks(set, repos, bench) {
  const outcomes = [];
  for (const repo of repos) {
    const product = freshHome(bench, repo.name);
    const folder = emptyCheckout(bench, repo.name, repo);
    // Oldest first, so that nothing the home keeps from one task can hold the fix of the next.
    const tasks = casesOf(set.tasks, "repo", repo.name, bench)
      .map((task) => ({ task, time: Number(git(folder, "log", "-1", "--format=%ct", task.commit)) }))
      .sort((a, b) => a.time - b.time);
    for (const { task } of tasks) {
      bench.log?.(`indexing ${task.id}`);
      moveTo(bench, folder, task.commit);
      await command({ ...product, timeoutMs: SETUP_TIMEOUT_MS }, "index", folder);
      const answered = await askEach(product, [task], {
        ask: (client) =>
          callTool(client, "context_pack", { intent: "task", target: task.text.slice(0, MAX_TASK_CHARS) }),
        judge: judgeTask,
      });
      outcomes.push(...answered);
    }
  }
  const figures = (some) => ({
    acc1: share(some, (o) => o.rank <= 1),
    acc5: share(some, (o) => o.rank <= 5),
    acc10: share(some, (o) => o.rank <= 10),
    gold_code: share(some, (o) => o.goldCode),
    median_tokens: median(pluck(some, "tokens")),
    ...tally(some),
  });
  return {
    outcomes,
    overall: figures(outcomes),
    groups: byGroup(outcomes, figures),
    baselines: { overall: set.baselines },
  };
}

function judgeTask(task, { files = [], sections = [], meta }) {
  const expected = task.files.map((file) => `${task.repo}/${file}`);
  const got = [...new Set(files)];
  const rank = Math.max(...ranksOf(expected, got));
  const quoted = pluck(where(sections, "kind", "code"), "at").map((at) => at?.replace(/:\d+(-\d+)?$/, ""));
  return {
    label: `${task.id}: ${task.text.split("\n")[0]}`,
    group: task.repo,
    rank,
    goldCode: quoted.some((file) => expected.includes(file)),
    tokens: meta?.tokens_estimate,
    quality: expected.length / rank,
    detail: { expected, got: got.slice(0, 10) },
  };
}
