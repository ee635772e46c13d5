import { readFileSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import type { Progress } from "../../base/progress.ts";
import { diskPath } from "../../graph/source.ts";
import { languageOf } from "../../languages/index.ts";
import type { AnalysisJob } from "./analyse.ts";
import type { Analysers } from "./analysers.ts";
import { reasonToSkipContent } from "./classify.ts";
import type { FactsStore } from "./facts-store.ts";
import { type FileWriter, factsKey } from "./file-writer.ts";
import type { Suspect } from "./scan.ts";

const BATCH_BYTES = 200_000;

interface Parts {
  writer: FileWriter;
  facts: FactsStore;
  repoIds: ReadonlyMap<string, number>;
  analysers: Analysers;
}

interface Pending {
  suspect: Suspect;
  hash: string;
  job: AnalysisJob;
}

/** Reads the files that may have changed, has the new content analysed, and writes the results as they come. */
export async function readFiles(
  suspects: readonly Suspect[],
  { writer, facts, repoIds, analysers }: Parts,
  progress: Progress,
): Promise<void> {
  const inFlight: Promise<() => void>[] = [];
  let batch: Pending[] = [];
  let batchBytes = 0;

  const send = (files: Pending[]) =>
    analysers.analyse(files.map(({ job }) => job)).then((outcomes) => () => {
      for (const [index, outcome] of outcomes.entries()) {
        const { suspect, hash } = files[index] as Pending;
        if ("failure" in outcome) writer.skip(suspect, outcome.failure);
        else writer.write(suspect, repoIds.get(suspect.root.name) ?? 0, hash, outcome);
      }
    });

  for (const [index, suspect] of suspects.entries()) {
    const pending = open(suspect, writer, facts);
    if (pending) batch.push(pending);
    batchBytes += pending?.job.bytes.length ?? 0;
    if (batchBytes < BATCH_BYTES) continue;
    inFlight.push(send(batch));
    [batch, batchBytes] = [[], 0];
    progress("reading", index, suspects.length);
    // Results are written in the order of the files, so that the same tree gives the same index.
    if (inFlight.length >= analysers.capacity) (await inFlight.shift())?.();
  }
  if (batch.length > 0) inFlight.push(send(batch));
  for (const results of inFlight) (await results)();
}

/** Settles a file that needs no analysis, or returns the job for it. */
function open(suspect: Suspect, writer: FileWriter, facts: FactsStore): Pending | undefined {
  if (suspect.skip) return void writer.skip(suspect, suspect.skip);
  let bytes: Buffer;
  try {
    bytes = readFileSync(diskPath(suspect.root, suspect.path));
  } catch (error) {
    const code = systemCodeOf(error);
    if (code === "ENOENT") return void writer.remove(suspect.path);
    return void writer.skip({ ...suspect, stamp: "" }, `cannot be read (${code})`);
  }
  const reason = reasonToSkipContent(suspect.path, bytes);
  if (reason) return void writer.skip(suspect, reason);

  const hash = contentHash(bytes);
  const stored = writer.stored(suspect.path);
  if (stored?.hash === hash) return void writer.restamp(stored, suspect.stamp);
  const parse = languageOf(path.posix.basename(suspect.path)) !== undefined;
  const knownFacts = parse ? facts.stored(factsKey(suspect.path, hash)) : undefined;
  return { suspect, hash, job: { path: suspect.path, rootKind: suspect.root.kind, bytes, knownFacts } };
}
