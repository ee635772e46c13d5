import { type Concept, conceptsOf } from "../../search/query.ts";

/** A report without the form that it was written into. */
export interface Report {
  title: string;
  /** All that its author wrote or pasted. */
  text: string;
  /** The author's own sentences. */
  prose: string;
  /** Code, output and stack traces. */
  pasted: string;
}

const FENCE = /^\s*(```|~~~)/;
const HEADING = /^(?:#{1,6} +(.{1,60})|\*\*([^*]{1,60})\*\*:?)\s*$/;
/** What issue forms ask about the reporter's machine, and about the reporter. */
const ABOUT_THE_MACHINE =
  /\b(versions?|environment|system (details|info\w*)|operating system|os|platform|dependencies|installation|checklist|code of conduct)\b|show_versions/i;
const ABOUT_THE_FORM =
  /\b(describe|description|summary|expected|actual|current|behaviou?r|reproduc\w+|steps|additional|output|used|configuration|solution|context|example|problem|happened|outcome|results?)\b/i;
/** An empty answer, a ticked box, or a package with its version. */
const FILLER = /^\s*(_No response_|- \[[xX]\] .*|[\w.-]+(==|\s*:\s+|\s+)v?\d+\.\d+\.\w[\w.+-]*)\s*$/;
/** What such a section is made of: a version, a setting with its value, or a name or two. */
const INVENTORY =
  /^\S+ v?\d+\.\d+\.\d|^(?!(\S+\s+){8}).*\d+\.\d|^[^:=]{1,40}[:=]\s*(\S+\s+){0,3}[^\s(]*$|^[^\s(]*( [^\s(]+){0,2}\s*$/;
const TRACE = /error|exception|traceback|panic|warning|^\s*(at |File ")|\.\w{1,5}:\d/i;
const PASTED_LINE = /^(\s{2}|\t|>>>|\.\.\. |In \[|Out\[|\$ |Traceback )/;
const LINK = /https?:\S+/g;
const PASTED_SHARE = 0.7;
/** All that is pasted counts at most so many times the prose. */
const MAX_PASTED = 2;
const MAX_CONCEPTS = 400;

export function readReport(written: string): Report {
  const [first = "", ...lines] = (withoutComments(written.replaceAll("\r\n", "\n")).trim() || written).split("\n");
  const [kept, prose, pasted]: [string[], string[], string[]] = [[first], [first], []];
  let isFenced = FENCE.test(first);
  let isAside = false;
  for (const line of lines) {
    const heading = !isFenced && HEADING.exec(line)?.slice(1).join("");
    if (heading) isAside = ABOUT_THE_MACHINE.test(heading);
    // A heading alone decides nothing: people paste the trace or the steps under whichever one is nearest.
    const isInventory =
      isAside &&
      (heading ? heading.split(" ").length <= 4 : INVENTORY.test(line.slice(0, 200).trim()) && !TRACE.test(line));
    if (FENCE.test(line)) isFenced = !isFenced;
    else if (!isInventory && !FILLER.test(line) && !(heading && ABOUT_THE_FORM.test(heading))) {
      kept.push(line);
      (isFenced || PASTED_LINE.test(line) ? pasted : prose).push(line);
    }
  }
  return { title: first.slice(0, 200), text: kept.join("\n"), prose: prose.join("\n"), pasted: pasted.join("\n") };
}

/** What is pasted counts for less than what is written, and a long log for no more than a short one. */
export function conceptsOfReport({ title, prose, pasted }: Report): Concept[] {
  const written = conceptsOf(`${title}\n${prose}`.replace(LINK, " "));
  const quoted = conceptsOf(pasted.replace(LINK, " "));
  const total = (concepts: Concept[]) => concepts.reduce((sum, { weight }) => sum + weight, 0);
  const share = Math.min(PASTED_SHARE, (MAX_PASTED * (total(written) + 1)) / total(quoted));
  const merged = new Map(written.map((concept) => [concept.term, concept]));
  for (const concept of quoted) {
    merged.set(concept.term, { ...concept, weight: (merged.get(concept.term)?.weight ?? 0) + concept.weight * share });
  }
  return [...merged.values()].sort((a, b) => b.weight - a.weight).slice(0, MAX_CONCEPTS);
}

function withoutComments(text: string): string {
  const [start = "", ...commented] = text.split("<!--");
  return start + commented.map((part) => part.slice(part.includes("-->") ? part.indexOf("-->") + 3 : 0)).join("");
}
