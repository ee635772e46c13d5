import { looksLikeCode, namesIn } from "../../search/definitions.ts";
import { STOP_WORDS } from "../../search/vocabulary.ts";
import { type Report, readReport } from "./report.ts";

/** A file that a report mentions, as it was written on another machine. */
export interface Mention {
  path: string;
  line?: number;
  /** The function of a stack frame. */
  name?: string;
  /** For a stack frame, how many frames lie between it and where the error was raised. */
  distance?: number;
}

/** What a bug report or a request says that can be looked up. */
export interface Clues extends Report {
  mentions: Mention[];
  /** Identifiers, each with how surely it is one that matters, from 0 to 1. */
  names: Map<string, number>;
  /** Error messages and other quoted sentences. */
  messages: string[];
}

const PATH = String.raw`(?<![\w./\\@~-])(?<path>[\w./\\@~-]{1,300}\.[a-z]\w{0,5})`;
/** In the first two, the innermost frame comes last. */
const FRAMES: [pattern: RegExp, innermostLast: boolean][] = [
  [/File "(?<path>[^"\n]{1,300})", line (?<line>\d+)(?:, in (?<name>[\w.]+))?/g, true],
  [new RegExp(String.raw`${PATH}(?::(?<line>\d+))?:?,? in (?<name>[\w.]+)(?=\(|\s*$)`, "gm"), true],
  [
    new RegExp(
      String.raw`(?:\bat (?:async )?(?<name>[\w.$<>]{1,200}) ?\(|^\s+(?:at |from )?)(?:file://)?${PATH}:(?<line>\d+)`,
      "gm",
    ),
    false,
  ],
];
const FILE = new RegExp(String.raw`${PATH}(?:(?::|#L|, line )(?<line>\d+))?`, "g");
const MESSAGE =
  /(?:\w(?:Error|Exception|Warning)|\b[Ee]rror|\bpanic|\bfatal)(?:\[\w+\])?: +(.{12,300})|["“]([^"”\n]{16,200})["”]/g;
const MAX_MENTIONS = 80;
const MAX_NAMES = 60;
const MAX_MESSAGES = 4;

export function cluesIn(written: string): Clues {
  const report = readReport(written);
  const { title, text } = report;
  const mentions: Mention[] = [];
  let rest = text;
  for (const [pattern, innermostLast] of FRAMES) {
    const frames = [...rest.matchAll(pattern)].map(mentionOf);
    if (innermostLast) frames.reverse();
    mentions.push(...frames.slice(0, MAX_MENTIONS).map((frame, distance) => ({ ...frame, distance })));
    rest = rest.replace(pattern, " ");
  }
  mentions.push(...[...rest.replace(/https?:/g, " ").matchAll(FILE)].slice(0, MAX_MENTIONS * 4).map(mentionOf));
  const messages = [...rest.matchAll(MESSAGE)].map(([, raised, quoted]) => (raised ?? quoted ?? "").trim());
  const sentences = [...new Set(messages.filter((message) => message.split(" ").length >= 3))];
  return {
    ...report,
    mentions,
    names: namesOf(title, rest.replace(/https?:\S+/g, " ")),
    messages: sentences.slice(0, MAX_MESSAGES),
  };
}

function mentionOf({ groups = {} }: RegExpMatchArray): Mention {
  const { path = "", line, name } = groups;
  return { path: path.replaceAll("\\", "/"), line: line ? Number(line) : undefined, name: name?.split(".").at(-1) };
}

function namesOf(title: string, text: string): Map<string, number> {
  const marked = new Set(
    [...text.matchAll(/(?<!`)`([^`\n]{1,100})`|(?<![\w.])([\w.]{1,100})\(/g)].flatMap(([, quoted, called]) =>
      namesIn(quoted ?? called ?? ""),
    ),
  );
  const inTitle = new Set(namesIn(title));
  const counts = new Map<string, number>();
  for (const name of namesIn(text)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const weighed = [...counts].flatMap(([name, count]): [string, number][] => {
    if (name.length < 2 || STOP_WORDS.has(name.toLowerCase())) return [];
    const isCode = marked.has(name) || looksLikeCode(name);
    let sureness = 0;
    if (isCode) sureness = 1;
    else if (inTitle.has(name)) sureness = 0.4;
    else if (/^[A-Z][a-z]/.test(name)) sureness = 0.2;
    const emphasis = inTitle.has(name) ? 1 : Math.min(0.6, 0.3 + 0.1 * Math.log2(count));
    return sureness > 0 ? [[name, sureness * emphasis]] : [];
  });
  return new Map(weighed.sort((a, b) => b[1] - a[1]).slice(0, MAX_NAMES));
}
