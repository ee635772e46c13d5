import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import type { Matches } from "../../search/matches.ts";

/** A repository that is meant may match this much worse than the best one. Below that, the question is about another. */
const MEANT_SHARE = 0.6;
const RIVAL_SHARE = 0.85;
const PLACING = /\b(in|of|does|do|for|inside|within)( the)? $/i;
const NAME = /[\p{L}\p{N}](?:[\p{L}\p{N}_.-]*[\p{L}\p{N}])?/gu;

/** "In shop, …" says where to look. Within that repository its name stands in banners and addresses, and decides nothing. */
export function withoutRepositories({ catalog }: Reading, question: string): string {
  const names = new Set(catalog.repos.map(({ name }) => name.toLowerCase()));
  return question.replace(NAME, (word, at: number) =>
    names.has(word.toLowerCase()) && PLACING.test(question.slice(0, at)) ? "" : word,
  );
}

/**
 * The repositories whose words count: those that the question names, else the working folder's, else those that match
 * best. Common words match in all of them. Hops still lead into the others.
 */
export function repositoriesFor({ catalog, project }: Reading, question: string, everywhere: Matches): string[] {
  const scores = new Map<string, number>();
  for (const [index, score] of everywhere.bestPassages().entries()) {
    const file = everywhere.corpus.files[index];
    if (!file || file.role === "vendored") continue;
    const name = repoNameOf(file.path);
    scores.set(name, Math.max(score, scores.get(name) ?? 0));
  }
  const best = Math.max(...scores.values());
  const reaching = (share: number) => (name: string) => (scores.get(name) ?? 0) >= share * best;
  const words = new Set(question.toLowerCase().match(NAME));
  const names = catalog.repos.map(({ name }) => name);
  const named = names.filter((name) => words.has(name.toLowerCase())).filter(reaching(MEANT_SHARE / 2));
  if (named.length > 0) return named;
  return project && reaching(MEANT_SHARE)(project) ? [project] : names.filter(reaching(RIVAL_SHARE));
}
