// What the cache holds for each linked worktree. worktrees/overlay.ts explains it.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { writeFileAtomically } from "../../base/files.ts";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { checkoutOf } from "./checkouts.ts";

export interface Overlay {
  /** The version of the index that it fits. */
  base: string;
  /** The state of the worktree that it shows. */
  fingerprint: string;
  /** They turn the one into an index of the other. */
  statements: string[];
}

export class OverlayFiles {
  /** Takes the place of the home's wiki, since pages of facts differ with the code. */
  readonly wikiFolder: string;
  readonly #folder: string;

  constructor(
    home: Home,
    private readonly top: string,
  ) {
    this.#folder = path.join(overlaysFolder(home), contentHash(top));
    this.wikiFolder = path.join(this.#folder, "wiki");
  }

  exists(): boolean {
    return existsSync(this.#folder);
  }

  /** Undefined when there is none, or it is damaged. */
  load(): Overlay | undefined {
    try {
      return JSON.parse(gunzipSync(readFileSync(path.join(this.#folder, "rows.gz"))).toString());
    } catch {
      return undefined;
    }
  }

  /** Before the pages change, so that work that is cut short leaves no rows that do not fit them. */
  withdraw(): void {
    writeFileAtomically(path.join(this.#folder, "top"), this.top, { flush: false });
    rmSync(path.join(this.#folder, "rows.gz"), { force: true });
  }

  save(overlay: Overlay): void {
    const bytes = gzipSync(JSON.stringify(overlay), { level: 1 });
    writeFileAtomically(path.join(this.#folder, "rows.gz"), bytes, { flush: false });
  }
}

/** Deletes the overlays of the worktrees that are gone. */
export function sweepOverlays(home: Home): void {
  const folder = overlaysFolder(home);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    try {
      const top = readFileSync(path.join(folder, name, "top"), "utf8");
      const checkout = checkoutOf(top);
      if (checkout?.top !== top || !checkout.isLinked) rmSync(path.join(folder, name), { recursive: true });
    } catch {
      // Another process is making or deleting it.
    }
  }
}

export function discardOverlays(home: Home): void {
  rmSync(overlaysFolder(home), { recursive: true, force: true });
}

function overlaysFolder(home: Home): string {
  return path.join(home.cacheDir, "worktrees");
}
