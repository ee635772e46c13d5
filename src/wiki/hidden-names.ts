import { contentHash } from "../base/hash.ts";

/** The source of a pattern for the names of these repositories, however a page escapes their punctuation. */
export function patternOfNames(names: ReadonlySet<string>): string {
  return `(?:${[...names].map((name) => name.replace(/[^\p{L}\p{N}]/gu, ".{1,8}?")).join("|")})`;
}

/** Whether a text names a repository that is hidden from the caller. */
export function namesHidden(text: string, hidden: ReadonlySet<string>): boolean {
  return hidden.size > 0 && new RegExp(`(?<![\\w-])${patternOfNames(hidden)}(?![\\w-])`, "iu").test(text);
}

/** How a diagram refers to a repository, so that every line about it can be found. */
export function diagramIdOf(repo: string): string {
  return `r${contentHash(repo.toLowerCase()).slice(0, 8)}`;
}
