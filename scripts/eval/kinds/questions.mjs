// context_pack on a question: the share of its deciding lines that one call quotes.
import fs from "node:fs";
import path from "node:path";
import { byGroup, mean, median, pluck, share, tally } from "../arithmetic.mjs";
import { askEach, callTool, casesOf, indexed } from "../ask.mjs";

const TELLING_CHARS = 12;

export async function scoreQuestions(set, repos, bench) {
  const outcomes = [];
  for (const repo of repos) {
    const product = await indexed(bench, repo.name, [repo]);
    const folder = path.join(bench.folder, "checkouts", repo.name, repo.name);
    const answered = await askEach(product, casesOf(set.questions, "repo", repo.name, bench), {
      ask: async (client, { text, terms }) => ({
        ...(await callTool(client, "context_pack", { intent: text, terms })),
        plain: await callTool(client, "context_pack", { intent: text }),
      }),
      judge({ kind, text, places }, { sections, files = [], meta, plain }) {
        const absent = (from = []) => {
          const texts = from.map(({ at, content }) => `${at ?? ""}\n${content}`);
          return places.filter((place) => !isQuoted(folder, place, texts));
        };
        const missing = absent(sections);
        const wanted = [...new Set(pluck(places, "path"))];
        return {
          label: `${repo.name}: ${text}`,
          group: kind,
          quality: 1 - missing.length / places.length,
          plain: 1 - absent(plain?.sections).length / places.length,
          files: share(wanted, (file) => files.slice(0, 10).includes(`${repo.name}/${file}`)),
          tokens: meta?.tokens_estimate,
          detail: { missing: missing.map(({ path, first, what }) => `${path}:${first} (${what})`), got: files },
        };
      },
    });
    outcomes.push(...answered);
  }
  const figures = (some) => ({
    lines: mean(pluck(some, "quality")),
    lines_plain: mean(pluck(some, "plain")),
    whole: share(some, (o) => o.quality === 1),
    files: mean(pluck(some, "files")),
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

/** Whether the texts that name a place's file hold a third of its lines, not counting those too short to tell. */
export function isQuoted(folder, place, texts) {
  const source = fs.readFileSync(path.join(folder, place.path), "utf8").split("\n");
  const lines = source.slice(place.first - 1, place.last).map((line) => line.trim());
  const longest = Math.max(...lines.map((line) => line.length));
  const telling = lines.filter((line) => line.length >= Math.min(TELLING_CHARS, longest));
  const about = texts.filter((text) => text.includes(place.path));
  return 3 * telling.filter((line) => about.some((text) => text.includes(line))).length >= telling.length;
}
