import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { toText } from "../../base/files.ts";
import { maskFile, parseMasked } from "../../base/masking/file.ts";
import type { FileRole, FileSource, Repo } from "../../graph/model.ts";
import type { FileFacts } from "../../languages/facts.ts";
import { type PreparedFile, prepareFile } from "../../search/prepare.ts";
import { listings } from "../../wiring/conventions.ts";
import { readFacts } from "../../wiring/read.ts";
import { classify, countLines } from "./classify.ts";
import { readThroughConflicts } from "./conflicts.ts";
import { type WrittenPath, writtenPathsIn } from "./written-paths.ts";

export interface AnalysisJob {
  path: string;
  rootKind: Repo["kind"];
  bytes: Uint8Array;
  /** From an earlier file of the same name and content. */
  knownFacts?: string;
}

/** What is written to the index comes beside the JSON, so that the thread that writes need not parse all of that. */
export interface ReadFacts extends Pick<FileFacts, "dialect" | "definitions" | "doc" | "package"> {
  json: string;
  listings: string[];
}

export interface Analysis {
  source: FileSource;
  role: FileRole;
  lines: number;
  /** The id that git gives this content, by which a worktree knows it without reading it. */
  blob: string;
  isGarbled: boolean;
  isMasked: boolean;
  facts?: ReadFacts;
  writtenPaths: WrittenPath[];
  prepared: PreparedFile;
}

/** All that can be learnt from one file alone. It is masked first, so no secret reaches the index. */
export async function analyse({ path: file, rootKind, bytes, knownFacts }: AnalysisJob): Promise<Analysis> {
  const plain = toText(bytes).replaceAll("\0", " ");
  const text = maskFile(file, plain);
  const kinds = classify(file.slice(file.indexOf("/") + 1), rootKind, text);
  const facts: FileFacts | undefined = knownFacts
    ? JSON.parse(knownFacts)
    : await parseMasked(text, (parsable) => readThroughConflicts(parsable, (side) => readFacts(file, side)));
  return {
    ...kinds,
    lines: countLines(text),
    isGarbled: !isUtf8(bytes),
    isMasked: text !== plain,
    blob: createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex"),
    facts: facts && {
      json: knownFacts ?? JSON.stringify(facts),
      listings: listings(file, facts),
      dialect: facts.dialect,
      definitions: facts.definitions,
      doc: facts.doc,
      package: facts.package,
    },
    writtenPaths: kinds.role === "vendored" ? [] : writtenPathsIn(file, text),
    prepared: prepareFile({
      path: file,
      text,
      ...kinds,
      definitions: facts?.definitions ?? [],
    }),
  };
}
