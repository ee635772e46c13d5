/** What limits one answer. It becomes `meta.notes` and `meta.index`. */
export class Caveats {
  readonly notes = new Set<string>();
  /** The paths of the files that were read, and are no longer as the index has them. */
  readonly changedFiles = new Set<string>();
  index: "ready" | "building" | "degraded" = "ready";

  note(sentence: string): void {
    this.notes.add(sentence);
  }

  /** A backend or a repository is missing. */
  degrade(sentence: string): void {
    this.note(sentence);
    if (this.index === "ready") this.index = "degraded";
  }
}

/** The first names of a list, and how many more it has. */
export function few(names: readonly string[], most = 3): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}
