import { contentHash, hash32 } from "../../base/hash.ts";
import { type Document, frontMatter, parseDocument } from "./front-matter.ts";

/** In a page that a model wrote, what follows this line comes from the graph. */
const FACTS_MARK = "<!-- from the graph -->\n";
const CHECKSUM_LINE = /^checksum: .*\n/m;

/** What loregate puts in a page. Without `written`, it is a page of facts. */
export interface PageContent {
  source: string;
  commit: string;
  written?: {
    prose: string;
    /** The model's name. */
    by: string;
    /** A hash of what it was written from. */
    inputs: string;
  };
  facts: string;
}

export interface StoredPage extends Document {
  /** Present when loregate wrote the file and nobody has changed it since: only such a file may be replaced. */
  generated?: PageContent;
  /** Where in the body the facts start of a page that is not edited. */
  factsAt?: number;
  /** Of an edited page, where that can be told. */
  edits?: Edits;
}

export interface Edits {
  /** How many lines stand above the facts: a model's prose, which is now the person's. */
  prose: number;
  /** For each line of the body, whether it is one of the facts that loregate wrote. */
  isFact: boolean[];
}

const PRINT_DIGITS = 7;
/** Finding an edit without the lines' prints takes time by the square of their number. */
const MAX_SEARCHED_LINES = 200;

function printOf(line: string): string {
  return String(hash32(line.trimEnd()) % 10 ** PRINT_DIGITS).padStart(PRINT_DIGITS, "0");
}

function checksum(text: string): string {
  return contentHash(text).slice(0, 12);
}

export function composePage({ source, commit, written, facts }: PageContent): string {
  const fields = {
    source,
    commit_sha: commit,
    generator: "loregate",
    written_by: written?.by,
    inputs: written?.inputs,
    facts: checksum(facts),
    lines: [...new Set(facts.split("\n").map(printOf))].join(""),
  };
  const body = written ? `${written.prose}${FACTS_MARK}${facts}` : facts;
  return frontMatter({ ...fields, checksum: checksum(frontMatter(fields) + body) }) + body;
}

export function parsePage(text: string): StoredPage {
  const page = parseDocument(text);
  const field = (key: string) => page.fields[key]?.[0];
  if (field("generator") !== "loregate") return page;

  const markAt = page.body.lastIndexOf(`\n${FACTS_MARK}`) + 1;
  const factsAt = markAt > 0 ? markAt + FACTS_MARK.length : 0;
  const facts = page.body.slice(factsAt);
  if (checksum(facts) !== field("facts") || checksum(text.replace(CHECKSUM_LINE, "")) !== field("checksum")) {
    const prose = page.body.slice(0, factsAt).split("\n").length - 1;
    const isFact = factsAmong(facts.split("\n"), field("facts"), field("lines"));
    return { ...page, edits: isFact && { prose, isFact: [...Array<boolean>(prose).fill(false), ...isFact] } };
  }

  const by = field("written_by");
  const written = by ? { prose: page.body.slice(0, markAt), by, inputs: field("inputs") ?? "" } : undefined;
  const generated = { source: field("source") ?? "", commit: field("commit_sha") ?? "", written, facts };
  return { ...page, factsAt, generated };
}

const searched = new Map<string, boolean[] | undefined>();

/** A page of the first format has only the checksum of all its facts, which finds one run of added lines. */
function factsAmong(
  lines: readonly string[],
  sum: string | undefined,
  prints: string | undefined,
): boolean[] | undefined {
  if (prints) {
    const known = new Set(prints.match(new RegExp(`.{${PRINT_DIGITS}}`, "g")));
    return lines.map((line) => known.has(printOf(line)));
  }
  const key = contentHash(`${sum}${lines.join("\n")}`);
  if (!searched.has(key)) searched.set(key, withoutOneRun(lines.at(-1) === "" ? lines : [...lines, ""], sum));
  return searched.get(key);
}

function withoutOneRun(lines: readonly string[], sum: string | undefined): boolean[] | undefined {
  for (let length = 0; length < lines.length && lines.length <= MAX_SEARCHED_LINES; length++) {
    for (let start = lines.length - length; start >= 0; start--) {
      if (checksum(lines.toSpliced(start, length).join("\n")) === sum)
        return lines.map((_, at) => at < start || at >= start + length);
    }
  }
  return undefined;
}
