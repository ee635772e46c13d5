/** The source of a pattern for the names of these repositories, however a page escapes their punctuation. */
export function patternOfNames(names: ReadonlySet<string>): string {
  return `(?:${[...names].map((name) => name.replace(/[^\p{L}\p{N}]/gu, ".{1,8}?")).join("|")})`;
}

/** Whether a text names a repository that is hidden from the caller. */
export function namesHidden(text: string, hidden: ReadonlySet<string>): boolean {
  return hidden.size > 0 && new RegExp(`(?<![\\w-])${patternOfNames(hidden)}(?![\\w-])`, "iu").test(text);
}
