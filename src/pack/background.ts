import { citeFile } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import type { Passage } from "../search/search.ts";
import { contentOf, type Decision, decisionsFor, type Subjects } from "../wiki/decisions/find.ts";
import { moduleOf, pagesAbout } from "../wiki/modules.ts";
import { excerptOf, oneLineOf } from "../wiki/pages/excerpt.ts";
import { readPage } from "../wiki/pages/read.ts";
import { beginnings, type Form, type Item } from "./plan.ts";
import { quote } from "./quote.ts";

const MAX_DECISIONS = 12;
const OUTDATED = /superseded|deprecated|rejected/;

/** A module's page, from one line up to `depth`. */
export function pageItem(
  reading: Reading,
  moduleId: string,
  value: number,
  depth: "line" | "summary" | "full",
): Item[] {
  const page = readPage(reading, moduleId);
  if (!page) return [];
  const forms = (): Form[] => {
    const oneLine = oneLineOf(reading, page);
    const summary = withoutFrills(excerptOf(reading, page, "summary"));
    const brief = [{ ...oneLine, tiers: [oneLine.tier] }, summary].filter(({ lines }) => lines.join("") !== "");
    if (depth !== "full") return depth === "line" ? brief.slice(0, 1) : brief;
    const full = withoutFrills(excerptOf(reading, page, "full"));
    return full.lines.length > summary.lines.length
      ? [...brief, ...beginnings(full, summary.lines.length + 12)]
      : brief;
  };
  const call = { tool: "wiki_get_module", arguments: { module_id: moduleId, depth: "full" } };
  return [{ kind: "wiki", title: moduleId, value, forms, call, isPartial: depth !== "full" }];
}

/** The pages of the module that holds a path, and those of no module that are about it. */
export function pagesAround(reading: Reading, path: string, value: number): Item[] {
  const written = pagesAbout(reading, [path]).flatMap((id) => pageItem(reading, id, value, "full"));
  const id = moduleOf(reading, path);
  const isFacts = id !== undefined && readPage(reading, id)?.author === "facts";
  return [...written, ...(id === undefined ? [] : pageItem(reading, id, value, isFacts ? "line" : "full"))];
}

/** Without the title, which the section has, and the diagrams, which cost much and mostly draw what the lists say. */
function withoutFrills(form: Form): Form {
  const kept = form.lines.map(
    (line, index) => line.trim() !== "" && !line.startsWith("<!--") && !(index < 3 && line.startsWith("# ")),
  );
  for (let start = form.lines.indexOf("```mermaid"); start >= 0; start = form.lines.indexOf("```mermaid", start + 1)) {
    const end = form.lines.indexOf("```", start);
    const heading = kept.lastIndexOf(true, start - 1);
    if (end >= 0) kept.fill(false, form.lines[heading]?.startsWith("## ") ? heading : start, end + 1);
  }
  return { ...form, lines: form.lines.filter((_, at) => kept[at]), tiers: form.tiers?.filter((_, at) => kept[at]) };
}

/** The decisions that bear on some code. Those that name it count in full. */
export function decisionItems(reading: Reading, subjects: Subjects, value: number): Item[] {
  return decisionsFor(reading, subjects)
    .slice(0, MAX_DECISIONS)
    .map((decision, index) =>
      decisionItem(reading, decision, value * (decision.bearing === "named" ? 1 : 0.7) * 0.93 ** index),
    );
}

export function decisionItem(reading: Reading, decision: Decision, value: number): Item {
  const { id, title, status, summary, file } = decision;
  const base = { at: file.path, basis: ["decision"], evidence: [citeFile(reading.catalog, file)] } as const;
  return {
    kind: "decision",
    title: `${title} (${status})`,
    value: OUTDATED.test(status) ? value / 3 : value,
    call: { tool: "wiki_get_decisions", arguments: { id } },
    forms: () => [
      { ...base, lines: [summary || title] },
      ...beginnings(
        { ...base, lines: contentOf(reading, decision).filter((line) => line.trim() && !line.startsWith("# ")) },
        60,
      ),
    ],
  };
}

/** A passage of documentation, or of a page, that search has found. */
export function passageItem(reading: Reading, { file, first, last }: Omit<Passage, "copies">, value: number): Item {
  const at = `${file.path}:${first}-${last}`;
  const forms = () => {
    const quoted = quote(reading, file, first, last);
    return quoted ? beginnings({ ...quoted, at }, 10) : [];
  };
  const call = { tool: "graph_get_symbol", arguments: { target: at } };
  return { kind: file.source === "wiki" ? "wiki" : "docs", title: file.path, value, forms, call };
}
