// What the three tools that list mentions share: `scope`, `tests`, and the mentions as parts of an answer.

import * as z from "zod";
import { chunks } from "../base/collections.ts";
import { LoregateError } from "../base/errors.ts";
import { type IndexedFile, isUnder } from "../graph/model.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { matchPaths } from "../graph/targets/resolve.ts";
import { suggestionsFor } from "../graph/targets/suggest.ts";
import type { Mention } from "../search/mentions/mentions.ts";
import type { Part } from "./draft.ts";
import { codeOfPage } from "./target.ts";

/** A file with more is continued in the next entry, so that a page can end inside it. */
const LINES_PER_ENTRY = 100;

export const NARROWING = {
  scope: z.string().trim().optional().describe("A repository, folder or file"),
  tests: z.boolean().optional().describe("false leaves tests out, and is much shorter"),
};

/** Keeps what a call asked for, and counts the rest. */
export class Narrowing {
  readonly scope: string[] | undefined;
  readonly #leftOut = { in_tests: 0, out_of_scope: 0 };

  constructor(
    private readonly reading: Reading,
    private readonly asked: { scope?: string; tests?: boolean },
  ) {
    const { scope } = asked;
    this.scope = scope ? (codeOfPage(reading, scope) ?? [resolveScope(reading, scope)]) : undefined;
  }

  admits({ path, role }: IndexedFile): boolean {
    return (
      (this.scope?.some((place) => isUnder(place, path)) ?? true) && (this.asked.tests !== false || role !== "test")
    );
  }

  /** Like `admits`, for something that `left_out` counts. */
  keeps(file: IndexedFile, count = 1): boolean {
    if (this.admits(file)) return true;
    this.#leftOut[this.admits({ ...file, role: "own" }) ? "in_tests" : "out_of_scope"] += count;
    return false;
  }

  get leftOut(): Record<string, number> | undefined {
    const counts = Object.entries(this.#leftOut).filter(([, count]) => count > 0);
    return counts.length > 0 ? Object.fromEntries(counts) : undefined;
  }

  mentionParts(mentions: readonly Mention[]): Part[] {
    const kept = mentions.filter(({ file, lines }) =>
      this.keeps({ ...file, path: this.scope?.[0] ?? file.path }, lines.length),
    );
    return kept.flatMap(({ file: { path }, lines }) => {
      const evidence = citeRepo(this.reading.catalog, path);
      return chunks(lines, LINES_PER_ENTRY).map((some) => ({
        list: "mentions",
        value: { path, lines: some },
        evidence,
      }));
    });
  }
}

export function linesIn(parts: readonly Part[]): number {
  return parts.reduce((sum, { value }) => sum + (value as { lines: number[] }).lines.length, 0);
}

export function resolveScope(reading: Reading, scope: string): string {
  const paths = matchPaths(reading, scope).map((match) => (typeof match === "string" ? match : match.path));
  if (paths.length === 1) return paths[0] as string;
  const shown = scope.slice(0, 80);
  const choices = paths.length > 0 ? paths : suggestionsFor(reading, scope).filter((target) => !/[#:]/.test(target));
  throw new LoregateError(
    "unknown_scope",
    paths.length > 0
      ? `The scope "${shown}" has several meanings.`
      : `"${shown}" is no indexed module, folder or file.`,
    choices.length > 0 ? `Did you mean ${choices.slice(0, 5).join(" or ")}?` : "wiki_list_modules lists the modules.",
  );
}
