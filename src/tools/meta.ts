import { countTokens } from "../base/tokens.ts";
import type { Caveats } from "../graph/caveats.ts";
import { isUnder } from "../graph/model.ts";
import { type Basis, type Evidence, lowestTier, type Tier } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { OWN_WIKI, ownWikiFolder } from "../wiki/locations.ts";
import type { Part } from "./draft.ts";

export interface Meta {
  evidence: Evidence[];
  truncated: boolean;
  tokens_estimate: number;
  verification_tier: Tier;
  claude_verified: boolean;
  basis: Basis[];
  index: Caveats["index"];
  roots?: Record<string, string>;
  notes?: string[];
}

export type Answer = Record<string, unknown> & { meta: Meta };

/** What `meta` is made from, beside the answer's parts. */
export interface Circumstances {
  caveats: Caveats;
  /** Given when the caller is on this machine, and so can use the repositories' folders. */
  rootsFrom?: Reading;
}

const BASES: readonly Basis[] = ["source", "decision", "prose"];
const MAX_NOTES = 5;

export function withMeta(
  content: Record<string, unknown>,
  parts: readonly Part[],
  truncated: boolean,
  { caveats, rootsFrom }: Circumstances,
): Answer {
  const evidence = [...new Set(parts.flatMap((part) => part.evidence ?? []).map((entry) => asOnDisk(entry, caveats)))];
  const bases = new Set(parts.flatMap((part): readonly Basis[] => part.basis ?? ["source"]));
  const tier = lowestTier(parts.map(tierOf)) ?? "none";
  const roots = rootsFrom ? rootsOf(rootsFrom, evidence) : [];
  const notes = [...caveats.notes];
  if (notes.length > MAX_NOTES + 1) notes.splice(MAX_NOTES, Infinity, `And ${notes.length - MAX_NOTES} more notes.`);
  return measured({
    ...content,
    meta: {
      evidence,
      truncated,
      tokens_estimate: 0,
      verification_tier: tier,
      claude_verified: tier === "haiku" || tier === "sonnet",
      basis: BASES.filter((basis) => bases.has(basis)),
      index: caveats.index,
      ...(roots.length > 0 && { roots: Object.fromEntries(roots) }),
      ...(notes.length > 0 && { notes }),
    },
  });
}

function rootsOf(
  { catalog, home, settings }: Reading,
  evidence: readonly Evidence[],
): [name: string, folder: string][] {
  const cited = evidence.flatMap((entry) => catalog.repoOf(entry.slice(0, entry.lastIndexOf("@"))) ?? []);
  // A worktree reads a copy of the wiki, where an edit would be lost.
  return cited.map(({ name, root }) => [name, name === OWN_WIKI ? ownWikiFolder(home, settings) : root]);
}

/** Sets `tokens_estimate`, which counts itself: a number takes a second token from 1,000 on. */
export function measured(answer: Answer): Answer {
  answer.meta.tokens_estimate = 0;
  const tokens = countTokens(JSON.stringify(answer));
  answer.meta.tokens_estimate = tokens + Number(tokens >= 1000);
  return answer;
}

/** What was quoted from an edited file is not in the commit, though the index may not know yet. */
function asOnDisk(entry: Evidence, { changedFiles }: Caveats): Evidence {
  if (changedFiles.size === 0) return entry;
  const [, source] = /^(.*)@[0-9a-f]+$/s.exec(entry) ?? [];
  return source && [...changedFiles].some((file) => isUnder(source, file)) ? `${entry}+dirty` : entry;
}

function tierOf({ basis, body, tier }: Part): Tier | undefined {
  if (!basis?.includes("prose")) return undefined;
  return body?.tiers ? lowestTier(body.tiers) : (tier ?? "none");
}
