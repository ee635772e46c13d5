import type { Reading } from "../graph/reading.ts";
import type { Part } from "./draft.ts";

interface CommitQuery {
  query: string;
  terms?: readonly string[];
  /** A repository, folder or file that the commits changed. */
  folder?: string;
  limit: number;
}

const MAX_BODY_LINES = 12;

/** The hits of the source `history`. */
export async function commitHits(reading: Reading, { query, terms = [], folder, limit }: CommitQuery): Promise<Part[]> {
  const [{ searchMessages }, { withGuesses }, { conceptsOf }] = await Promise.all([
    import("../search/history/messages.ts"),
    import("../search/guessed-terms.ts"),
    import("../search/query.ts"),
  ]);
  const { catalog, caveats } = reading;
  const places = folder ? [folder] : catalog.repos.map(({ name }) => name);
  const messages = await searchMessages(reading, withGuesses(catalog, conceptsOf(query), terms), places, limit);
  if (messages.length === 0 && limit > 0) caveats.note("No commit message holds a word of the query.");
  return messages.map(({ repo, id, date, subject, body }) => {
    const reasons = body.split("\n").filter((line) => line.trim());
    const more = reasons.length > MAX_BODY_LINES ? [`… ${reasons.length - MAX_BODY_LINES} more lines`] : [];
    const lines = [`${date} ${subject}`, ...reasons.slice(0, MAX_BODY_LINES), ...more];
    const at = `${repo.name}@${id}`;
    return { list: "hits", value: { at, source: "history" }, body: { field: "text", lines }, evidence: [at] };
  });
}
