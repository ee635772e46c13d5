import { isUnder, repoNameOf } from "../graph/model.ts";
import { citeFile } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { serviceOf } from "../graph/services.ts";
import type { Whereabouts } from "../wiki/notes/anchors.ts";
import { allNotes, isNoteFile, type Note, standingOf, targetsOf } from "../wiki/notes/notes.ts";
import type { Pack } from "./fit.ts";
import type { Item, Plan } from "./plan.ts";

/** Above any other section: a note is short, and is the one thing that the reader cannot find in the code. */
const NOTE_VALUE = 3;
/** Each further note counts for less, so that a hundred of them do not crowd out the code. */
const NEXT_NOTE = 0.88;

/** What a section shows, as far as notes care. */
interface Shown {
  path?: string;
  first: number;
  last: number;
  text: string;
}

/** Fits a plan, and fits it again with the notes on whatever that pack quotes or names. */
export async function withNotes(reading: Reading, plan: Plan, fit: (plan: Plan) => Promise<Pack>): Promise<Pack> {
  const pack = await fit(plan);
  const notes = allNotes(reading);
  if (notes.length === 0) return pack;
  // Beside code, a module's page is background, and the names that it lists are not what the pack is about.
  const hasCode = pack.sections.some(({ item }) => item.kind === "code" || item.kind === "flow");
  const shown = pack.sections.map(({ item, form }): Shown => {
    const [, path = form.at, first = 1, last = Infinity] = /^(.+):(\d+)(?:-(\d+))?$/.exec(form.at ?? "") ?? [];
    const isOneLine = /:\d+$/.test(form.at ?? "");
    return {
      path,
      first: Number(first),
      last: Number(isOneLine ? first : last),
      text: [item.title, ...(hasCode && item.kind === "wiki" ? [] : form.lines)].join("\n"),
    };
  });
  // Search finds a note as it finds a page.
  const isQuoted = ({ file, about }: Note) =>
    shown.some((section) => section.path === file.path || about.some((place) => quotes(section, place)));
  const isNamed = ({ about }: Note) =>
    about.some((place) => shown.some(({ text }) => names(reading, text, place)) || listsFile(pack, place));
  const breadth = ({ about }: Note) => Number(about.every(({ lines }) => !lines));
  const found = new Set([...notes.filter(isQuoted), ...notes.filter(isNamed)].sort((a, b) => breadth(a) - breadth(b)));
  if (found.size === 0) return pack;
  const items = [...found].map((note, index) => itemOf(reading, note, NOTE_VALUE * NEXT_NOTE ** index));
  const others = plan.items.filter(({ title }) => !isNoteFile(title));
  return fit({ ...plan, items: [...items, ...others], files: plan.files.filter((file) => !isNoteFile(file)) });
}

function quotes({ path, first, last }: Shown, place: Whereabouts): boolean {
  if (place.copies?.some(({ file, line }) => file.path === path && first <= line && line <= last)) return true;
  if (path === undefined || !isUnder(place.path, path)) return false;
  return !place.lines || (place.lines.first <= last && first <= place.lines.last);
}

function listsFile({ files }: Pack, { path, target }: Whereabouts): boolean {
  return target === path && files.some((file) => isUnder(path, file));
}

/** A name that several definitions share counts only on a line with its file. */
function names({ catalog }: Reading, text: string, { symbol, copies, path, target }: Whereabouts): boolean {
  if (!symbol) return target === path && holdsWord(text, path);
  // Most repositories have a `table:users` and a `GET /health`.
  const owner = symbol.kind === "operation" ? serviceOf(catalog, path) : repoNameOf(path);
  if (copies) return text.includes(`${owner}/`) && holdsWord(text, symbol.qualifiedName);
  if (!holdsWord(text, symbol.name)) return false;
  const isOnlyOne = catalog.symbolsNamed(symbol.name).length === 1;
  const file = path.slice(path.lastIndexOf("/") + 1);
  return (
    isOnlyOne ||
    text
      .split("\n")
      .some((line) => holdsWord(line, symbol.qualifiedName) && (line.includes(path) || line.includes(`\`${file}`)))
  );
}

function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/[\w$-]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

function itemOf(reading: Reading, note: Note, value: number): Item {
  const { state, tier, doubt } = standingOf(reading, note);
  const lines = [...note.text.split("\n"), ...(doubt ? [doubt] : [])];
  const evidence = [citeFile(reading.catalog, note.file)];
  return {
    kind: "note",
    title: `Note ${note.id}${state === "lapsed" ? " (lapsed)" : ""} on ${targetsOf(note).join(", ")}`,
    value,
    forms: () => [{ lines, tiers: lines.map(() => tier), basis: ["prose"], evidence }],
    call: { tool: "graph_get_symbol", arguments: { target: note.file.path } },
  };
}
