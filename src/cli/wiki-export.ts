import path from "node:path";
import { ANONYMOUS_CALLER } from "../base/caller.ts";
import { LoregateError } from "../base/errors.ts";
import { isInside } from "../base/files.ts";
import type { Home } from "../base/home.ts";
import { LiveSettings } from "../base/settings/load.ts";
import { counted } from "../base/words.ts";
import { type ExportReport, exportSite } from "../export/export.ts";
import { earlierExport } from "../export/folder.ts";
import { IndexReader } from "../indexer/reader.ts";
import { updateIndex } from "../indexer/update/update.ts";
import { ownWikiFolder } from "../wiki/locations.ts";
import { printReport } from "./output.ts";
import { progressBar } from "./progress-bar.ts";

/** A static site has no sign-in, so it holds what the policy shows to a caller without one. */
export async function exportWiki(home: Home, dir: string | undefined, options: { json?: boolean }): Promise<void> {
  const settings = new LiveSettings(home);
  const wiki = ownWikiFolder(home, settings.current);
  const folder = path.resolve(dir ?? path.join(wiki, "public"));
  if (isInside(path.join(wiki, "private"), folder)) {
    throw new LoregateError("invalid_arguments", `${folder} is among the wiki's own pages.`, "Name another folder.");
  }
  // Refuses a wrong folder before the work.
  earlierExport(folder);
  const bar = progressBar();
  await updateIndex(home, { progress: bar.report }).finally(() => bar.end());
  const reader = new IndexReader(home, settings);
  const report = await reader
    .read(ANONYMOUS_CALLER, (reading) => exportSite(reading, folder))
    .finally(() => reader.close());
  printReport(report, options, render);
}

function render({ folder, pages, decisions, left_out }: ExportReport): string {
  const done = `Exported ${counted(pages, "page")} and ${counted(decisions, "decision record")} to ${folder}.`;
  return left_out.length === 0 ? done : `${done}\nLeft out, since policy.repos restricts them: ${left_out.join(", ")}.`;
}
