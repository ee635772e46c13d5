// What an agent is told as its conversation starts.
import { isInside, realFolder } from "../../base/files.ts";
import { DEFAULT_HOME, expandTilde, type Home } from "../../base/home.ts";
import { builtFile, programsOnPath } from "../../base/installation.ts";
import { shellWord } from "../../base/shell-word.ts";
import { countTokens } from "../../base/tokens.ts";
import { reposUsing } from "../../graph/dependencies.ts";
import type { Reading } from "../../graph/reading.ts";
import { systemOf } from "../../graph/system.ts";
import { readAsAgent } from "../../tools/project.ts";
import { currentNotes } from "../../wiki/notes/notes.ts";

const MAX_TOKENS = 300;
const MAX_NAMES = 5;
const MAX_NOTE_CHARS = 240;
/** Each note that is tried costs a count of the whole text. */
const MAX_NOTES = 20;

/** Undefined in a folder that neither lies in an indexed repository nor holds one. */
export function openingContext(home: Home, folder: string): Promise<string | undefined> {
  return readAsAgent(home, (reading) => compose(reading, folder), folder);
}

export function worktreeNotice(folder: string): string {
  return `loregate's tools answer from this worktree when \`target\`, \`scope\` or \`diff\` is an absolute path in ${folder}.`;
}

function compose(reading: Reading, folder: string): string | undefined {
  const { catalog, project, home } = reading;
  const held = catalog.repos.filter(({ root }) => isInside(folder, root)).map(({ name }) => name);
  const names = project ? [project] : held;
  if (names.length === 0) return undefined;
  const lines = [
    `loregate has indexed this ${project ? "repository" : "folder"} as ${some(names)}.${project ? neighbours(reading, project) : ""}`,
    "Ask its tools before you grep: context_pack with your task or question, and in `terms` the names you would grep for; graph_impact before you change shared code.",
    `Leave what you learn, and the code does not say, for later conversations: ${commandFor(home)} note add "TEXT" --about SYMBOL_OR_PATH`,
  ];
  const notes = names.flatMap((name) => currentNotes(reading, name));
  const shown: string[] = [];
  const textWith = (items: readonly string[]) => {
    const heading = items.length < notes.length ? `${items.length} of ${notes.length}; \`note list\` has all` : "all";
    return [...lines, ...(notes.length > 0 ? [`Notes left earlier (${heading}):`] : []), ...items].join("\n");
  };
  for (const { text, about } of notes.slice(0, MAX_NOTES)) {
    const flat = [...text.replace(/\s+/g, " ")];
    const item = `- ${about[0]}: ${flat.slice(0, MAX_NOTE_CHARS).join("")}${flat.length > MAX_NOTE_CHARS ? "…" : ""}`;
    if (countTokens(textWith([...shown, item])) <= MAX_TOKENS) shown.push(item);
  }
  return textWith(shown);
}

function neighbours(reading: Reading, project: string): string {
  const others = reading.catalog.repos.map(({ name }) => name).filter((name) => name !== project);
  const system = systemOf(reading.catalog);
  const notifies = (from: string, to: string) => system.some((part) => part.id === from && part.notifies.includes(to));
  const users = reposUsing(reading, project);
  const lists = {
    "Used by": others.filter((name) => users.has(name) || notifies(project, name)),
    Uses: others.filter((name) => reposUsing(reading, name).has(project) || notifies(name, project)),
  };
  return Object.entries(lists)
    .map(([label, found]) => (found.length > 0 ? ` ${label}: ${some(found)}.` : ""))
    .join("");
}

function some(names: readonly string[]): string {
  const rest = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The agent's shell has the hook's environment, but not its arguments. */
function commandFor(home: Home): string {
  const program = programsOnPath("loregate").length > 0 ? ["loregate"] : ["node", builtFile("loregate.js")];
  const isUsual = home.root === realFolder(expandTilde(process.env.LOREGATE_HOME || DEFAULT_HOME));
  return [...program, ...(isUsual ? [] : ["--home", home.root])].map(shellWord).join(" ");
}
