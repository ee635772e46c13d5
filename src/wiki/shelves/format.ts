import { contentHash } from "../../base/hash.ts";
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
  /** Where in the body the facts start, if they are as loregate wrote them. */
  factsAt?: number;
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
  if (checksum(facts) !== field("facts")) return page;
  if (checksum(text.replace(CHECKSUM_LINE, "")) !== field("checksum")) return { ...page, factsAt };

  const by = field("written_by");
  const written = by ? { prose: page.body.slice(0, markAt), by, inputs: field("inputs") ?? "" } : undefined;
  const generated = { source: field("source") ?? "", commit: field("commit_sha") ?? "", written, facts };
  return { ...page, factsAt, generated };
}
