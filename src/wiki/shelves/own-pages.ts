import { lstatSync, rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { readText, writeFileAtomically } from "../../base/files.ts";
import type { Reading } from "../../graph/reading.ts";
import { ownWikiFolder } from "../locations.ts";
import { composePage, type PageContent, parsePage } from "./format.ts";

/** The one place that changes pages. It replaces and removes only what loregate wrote and nobody has edited. */
export class OwnPages {
  readonly folder: string;

  constructor({ home, settings }: Pick<Reading, "home" | "settings">, wiki = ownWikiFolder(home, settings)) {
    this.folder = path.join(wiki, "private");
  }

  /** `change` gets the page as it is, if there is one. False when the page is not loregate's to change. */
  update(moduleId: string, change: (current: PageContent | undefined) => PageContent): boolean {
    const file = this.#fileOf(moduleId);
    const before = this.#read(file);
    const current = before ? parsePage(before).generated : undefined;
    if (before !== "" && !current) return false;
    const content = change(current);
    const after = composePage(content);
    // Facts can be made again, so they are not worth a wait for the disk.
    if (after !== before) writeFileAtomically(file, after, { flush: content.written !== undefined });
    return true;
  }

  has(moduleId: string): boolean {
    return this.#read(this.#fileOf(moduleId)) !== "";
  }

  removeFacts(moduleId: string): void {
    const file = this.#fileOf(moduleId);
    const page = parsePage(this.#read(file) ?? "").generated;
    if (!page || page.written) return;
    rmSync(file);
    try {
      for (let folder = path.dirname(file); folder !== this.folder; folder = path.dirname(folder)) rmdirSync(folder);
    } catch {
      // The first folder that holds something else ends the tidying.
    }
  }

  #fileOf(moduleId: string): string {
    return path.join(this.folder, moduleId, "index.md");
  }

  /** Empty where a page may be made, and undefined where something else, such as a link, has its place. */
  #read(file: string): string | undefined {
    try {
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (!stats) return "";
      return stats.isFile() ? readText(file) : undefined;
    } catch (error) {
      if (["ENOTDIR", "ENAMETOOLONG"].includes(systemCodeOf(error))) return undefined;
      throw error;
    }
  }
}
