import { restrictedRepositories } from "../../base/restricted-repositories.ts";
import { countTokens } from "../../base/tokens.ts";
import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { shownText } from "../claims/prompt.ts";
import { type Flow, flowsOf } from "../facts/flows.ts";
import { glanceAt } from "../facts/glance.ts";
import { loadOutline } from "../facts/outline.ts";
import { comesIn, dataModel, neighbourLines } from "../facts/traffic.ts";
import { namesHidden } from "../hidden-names.ts";
import { wordingFor } from "../wording.ts";

const HEADING =
  "What the graph shows, which is data too. The page lists it already, so explain it where spans prove it:";

export function mainFlows(reading: Reading, id: string): Flow[] {
  const outline = loadOutline(reading, repoNameOf(id));
  return outline.isApplication(id) ? flowsOf(reading.catalog, outline, id) : [];
}

/** The facts of a module's page for its writer, within some tokens. Restricted repositories stay out of the prose. */
export function factsFor(reading: Reading, id: string, tokens: number): string {
  if (!reading.catalog.repoOf(id)) return "";
  const outline = loadOutline(reading, repoNameOf(id));
  const subject = { id, outline, words: wordingFor("en") };
  const restricted = new Set(restrictedRepositories(reading.home, reading.settings).map(({ name }) => name));
  restricted.delete(outline.repo.toLowerCase());
  const flows = mainFlows(reading, id).map(({ messages }) => {
    const told = messages.filter(({ from, to }) => !namesHidden(`${from.repo} ${to.repo}`, restricted));
    return `- Flow: ${told.map(({ from, to, text }) => `${from.label} → ${to.label}: ${text}`).join("; ")}`;
  });
  const labelled = (label: string, lines: readonly string[]) =>
    lines.map((line) => `- ${label}: ${line.slice("- ".length)}`);
  const lines = [
    ...(outline.isUnit(id) ? glanceAt(subject) : []),
    ...flows,
    ...labelled("Comes in", comesIn(subject)),
    ...labelled("Uses", neighbourLines(subject, "out")),
    ...labelled("Notifies", neighbourLines(subject, "out", "topic")),
    ...labelled("Data", dataModel(subject)),
  ].filter((line) => !namesHidden(line, restricted) && line.split("; ").every((part) => shownText([part]) !== ""));
  let room = tokens - countTokens(HEADING);
  const fitting: string[] = [];
  for (const line of lines) {
    const cost = countTokens(line) + 1;
    if (cost > room) continue;
    room -= cost;
    fitting.push(line);
  }
  return fitting.length > 0 ? [HEADING, ...fitting].join("\n") : "";
}
