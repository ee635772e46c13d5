// What a colleague would tell in the first minute.
import { distinct } from "../../base/collections.ts";
import { folderOf, repoNameOf } from "../../graph/model.ts";
import { asCode, asText } from "../markdown.ts";
import { totalsOf } from "../rows.ts";
import { UNPARSED } from "./digest.ts";
import { type Tie, unitName } from "./outline.ts";
import type { Command } from "./project/commands.ts";
import { STACK_ORDER } from "./project/stack.ts";
import { labelled, placeIn, row, type Subject } from "./text.ts";
import { briefTarget, oneEachFirst, tablesOf } from "./traffic.ts";

const MAX_STACK = 10;
const MAX_SERVICES = 30;
const MAX_COMMANDS = 2;

export function glanceAt(subject: Subject, { isBrief = false } = {}): string[] {
  const { outline, id, words } = subject;
  const services = outline.servicesIn(id);
  const named = (ids: readonly string[]) => ids.map((other) => asText(unitName(other)));
  const reached = (by: Tie) => outline.neighbours(id, "out", by).filter((other) => repoNameOf(other) === outline.repo);
  const few = isBrief ? 2 : 4;
  const entrances =
    services.length > 0 ? [] : oneEachFirst(outline.entrancesOf(id)).filter(({ kind }) => kind !== "entry");
  const tables = tablesOf(outline, id).map((table) => asText(table.slice("table:".length)));
  const guides = outline
    .digestsUnder(id)
    .flatMap(({ folder, project }) => (folder === id || folder === `${id}/.github` ? (project?.guides ?? []) : []));
  const commands = (purpose: Command["purpose"]) =>
    commandsFor(subject, purpose)
      .slice(0, isBrief ? 1 : MAX_COMMANDS)
      .map(asCode)
      .join(", ");
  return [
    labelled(
      words.stack,
      [...new Set([...(services.length > 0 ? [] : mainLanguage(subject)), ...stackOf(subject)])]
        .slice(0, isBrief ? MAX_STACK - 3 : MAX_STACK)
        .join(", "),
    ),
    labelled(words.services, row(subject, named(services), MAX_SERVICES)),
    labelled(
      words.handles,
      row(
        subject,
        entrances.map(({ name }) => briefTarget(name)),
        few,
      ),
    ),
    labelled(words.calls, row(subject, named(reached("request")), MAX_SERVICES)),
    labelled(words.notifies, row(subject, named(reached("topic")), MAX_SERVICES)),
    labelled(words.stores, row(subject, tables, few + 1)),
    labelled(words.run, commands("run")),
    labelled(words.test, commands("test")),
    labelled(
      words.guides,
      guides
        .toSorted()
        .slice(0, isBrief ? 1 : 3)
        .map((path) => placeIn(subject, { path }))
        .join(", "),
    ),
  ].flat();
}

const LANGUAGE_NAMES: Record<string, string> = {
  javascript: "JavaScript",
  typescript: "TypeScript",
  csharp: "C#",
  cpp: "C++",
  php: "PHP",
};

function mainLanguage({ outline, id }: Subject): string[] {
  const digests = outline.digestsUnder(id);
  const [[most = ""] = []] = totalsOf(digests.flatMap(({ languages }) => Object.entries(languages)));
  // A `.h` file counts as C, whichever it is.
  if (most === "c" && digests.some(({ languages }) => languages.cpp)) return ["C/C++"];
  const name = most.replace(UNPARSED, "");
  return name ? [LANGUAGE_NAMES[name] ?? name.charAt(0).toUpperCase() + name.slice(1)] : [];
}

/** The module's own manifests, and those of its services; failing these, all below it. */
function stackOf({ outline, id }: Subject): string[] {
  const digests = outline.digestsUnder(id).filter(({ project }) => project?.stack.length);
  const services = outline.servicesIn(id);
  const depth = (folder: string) => folder.slice(id.length).split("/").length - 1;
  const near = digests.filter(({ folder }) => depth(folder) <= 1 || services.includes(outline.unitOf(`${folder}/`)));
  const labels = (near.length > 0 ? near : digests).flatMap(({ project }) => project?.stack ?? []);
  const counts = new Map(totalsOf(labels.map((label) => [label, 1])));
  const inOrder = STACK_ORDER.filter((label) => counts.has(label));
  return services.length > 0 ? inOrder.sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0)) : inOrder;
}

/** What the project has written down comes before what its tools' custom is, and a pipeline's step after both. */
function commandsFor({ outline, id }: Subject, purpose: Command["purpose"]): string[] {
  const isPipeline = ({ from }: Command) => from.includes("/.");
  const all = outline.digestsUnder(id).flatMap(({ project }) => project?.commands ?? []);
  const own = all.filter((command) =>
    isPipeline(command) ? id === outline.repo && outline.servicesIn(id).length === 0 : folderOf(command.from) === id,
  );
  const rank = (command: Command) =>
    isPipeline(command) ? 2 : Number(!/Makefile$|ustfile$|\.json$|artisan$/.test(command.from));
  const written = own
    .filter((command) => command.purpose === purpose)
    .sort((a, b) => rank(a) - rank(b) || Number(b.text.endsWith(" dev")) - Number(a.text.endsWith(" dev")));
  const containers = id === outline.repo || purpose !== "run" ? [] : outline.containersOf(id);
  return distinct(
    [...containers.slice(0, 1).map((name) => `docker compose up ${name}`), ...written.map(({ text }) => text)],
    String,
  );
}
