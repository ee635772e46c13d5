import { existsSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { readText, writeFileAtomically } from "../../base/files.ts";
import type { Progress } from "../../base/progress.ts";
import { StaticEmbedder, TOKENIZER_FILE, WEIGHTS_FILE } from "./static.ts";

export interface HubModel {
  name: string;
  /** A commit, or a branch. */
  revision: string;
  /** Undefined when downloads are switched off. */
  url: string | undefined;
  folder: string;
}

export interface Fetching {
  progress: Progress;
  /** Whether to try even though the last attempt has only just failed. */
  insist?: boolean;
}

/** Without this pause, every edit on a machine with no network would wait for it. */
const RETRY_AFTER_MS = 10 * 60_000;

/** A hub's model from the home. With `fetching`, one that is absent or damaged is downloaded. */
export async function openHubModel(model: HubModel, fetching?: Fetching): Promise<StaticEmbedder> {
  const failureFile = `${model.folder}.failure`;
  try {
    if (existsSync(path.join(model.folder, WEIGHTS_FILE))) return new StaticEmbedder(model.folder);
  } catch (error) {
    if (!fetching) throw error;
  }
  if (model.url === undefined) throw notDownloaded(model, "HF_HUB_OFFLINE is set");
  const failedAt = statSync(failureFile, { throwIfNoEntry: false })?.mtimeMs;
  const [failedUrl, reason] = failedAt === undefined ? [] : readText(failureFile).split("\n");
  const hasJustFailed = failedUrl === model.url && Date.now() - (failedAt ?? 0) < RETRY_AFTER_MS;
  if (!fetching || (hasJustFailed && !fetching.insist)) throw notDownloaded(model, reason);
  try {
    const embedder = await fetchModel(model, model.url, fetching.progress);
    rmSync(failureFile, { force: true });
    return embedder;
  } catch (error) {
    rmSync(model.folder, { recursive: true, force: true });
    writeFileAtomically(failureFile, `${model.url}\n${messageOf(error)}`, { flush: false });
    throw notDownloaded(model, messageOf(error));
  }
}

async function fetchModel(
  { name, revision, folder }: HubModel,
  url: string,
  progress: Progress,
): Promise<StaticEmbedder> {
  const { download } = await import("./download.ts");
  // The weights come last, since they mark the model as present.
  for (const file of [TOKENIZER_FILE, WEIGHTS_FILE]) {
    await download(
      `${url.replace(/\/+$/, "")}/${name}/resolve/${revision}/${file}`,
      path.join(folder, file),
      (done, total) => {
        if (file === WEIGHTS_FILE) progress(`downloading ${name} (kB)`, done >>> 10, total >>> 10);
      },
    );
  }
  const embedder = new StaticEmbedder(folder);
  await embedder.embedQuery("whole");
  return embedder;
}

function notDownloaded({ name }: HubModel, reason: string | undefined): LoregateError {
  return new LoregateError(
    "backend_unavailable",
    `The embedding model ${name} ${reason ? `could not be downloaded (${reason})` : "is not downloaded yet"}.`,
    "With a network, run `loregate doctor` and `loregate index`. Without one, set embedder.model to a folder, or embedder.provider to none.",
  );
}
