import { existsSync } from "node:fs";
import path from "node:path";
import { asLoregateError } from "../../base/errors.ts";
import { expandTilde, type Home } from "../../base/home.ts";
import { noProgress, type Progress } from "../../base/progress.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Embedder } from "./embedder.ts";
import { type Fetching, openHubModel } from "./hub.ts";
import { StaticEmbedder } from "./static.ts";

const DEFAULTS = {
  static: { model: "minishlab/potion-code-16M-v2", url: "https://huggingface.co" },
  ollama: { model: "nomic-embed-text", url: "http://127.0.0.1:11434" },
};
/** So that everyone gets the same vectors, whatever is pushed to the hub later. */
const DEFAULT_REVISION = "e9d2a44ca6a05ac6685f3b23709ea57eb7352d5b";
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

let opened: { key: string; embedder: Embedder } | undefined;

/**
 * The configured embedder, or undefined for `none`. It throws `backend_unavailable` for a model that cannot be had;
 * only with `fetching` does it go to the hub for one.
 */
export async function openEmbedder(home: Home, settings: Settings, fetching?: Fetching): Promise<Embedder | undefined> {
  const { provider } = settings.embedder;
  if (provider === "none") return undefined;
  const { model = DEFAULTS[provider].model, url, timeout_seconds } = settings.embedder;
  const key = JSON.stringify([home.root, provider, model, url, timeout_seconds]);
  if (opened?.key === key) return opened.embedder;
  const embedder =
    provider === "ollama"
      ? new (await import("./ollama.ts")).OllamaEmbedder(url ?? DEFAULTS.ollama.url, model, timeout_seconds * 1000)
      : await openStatic(home, model, url, fetching);
  opened = { key, embedder };
  return embedder;
}

async function openStatic(home: Home, model: string, url?: string, fetching?: Fetching): Promise<Embedder> {
  const folder = path.resolve(home.root, expandTilde(model));
  if (!HUB_NAME.test(model) || existsSync(folder)) return new StaticEmbedder(folder);
  const kept = path.join(home.modelsDir, model.replace("/", "--"));
  const revision = model === DEFAULTS.static.model ? DEFAULT_REVISION : "main";
  return openHubModel({ name: model, revision, url: url ?? defaultHub(), folder: kept }, fetching);
}

/** The hub's own variables name a mirror, or rule out downloads. */
function defaultHub(): string | undefined {
  const { HF_HUB_OFFLINE = "", HF_ENDPOINT } = process.env;
  return /^(1|on|true|yes)$/i.test(HF_HUB_OFFLINE) ? undefined : HF_ENDPOINT || DEFAULTS.static.url;
}

/** For `doctor`. A hub's model that is missing is downloaded. */
export async function checkEmbedder(
  home: Home,
  settings: Settings,
  progress: Progress = noProgress,
): Promise<{ ok: boolean; detail: string; hint?: string }> {
  const { provider, model } = settings.embedder;
  if (provider === "none") return { ok: true, detail: "none: search uses keywords alone" };
  try {
    const embedder = await openEmbedder(home, settings, { progress, insist: true });
    const dimensions = await embedder?.dimensions();
    await embedder?.embedQuery("check");
    return { ok: true, detail: `${provider}: ${model ?? DEFAULTS[provider].model}, ${dimensions} dimensions` };
  } catch (error) {
    const { message, hint } = asLoregateError(error);
    return { ok: false, detail: `${message} Search uses keywords alone.`, hint };
  }
}
