// What goes into an exported site, and under which names.

import type { DecisionView, Overview, PageView, TreeNode } from "../api/knowledge.ts";
import { contentHash } from "../base/hash.ts";
import { Caveats } from "../graph/caveats.ts";
import type { Reading } from "../graph/reading.ts";
import { decisionView } from "../server/api/decisions.ts";
import { overviewOf, pageView, treeOf } from "../server/api/wiki.ts";
import { idsIn } from "../web/wiki/tree-shape.ts";
import { allDecisions, contentOf } from "../wiki/decisions/find.ts";
import { describeModule } from "../wiki/modules.ts";
import { readPage } from "../wiki/pages/read.ts";
import { withNotes } from "../wiki/pages/with-notes.ts";
import { WORKSPACE } from "../wiki/shelves/find.ts";

/** `folder` is where it lies in the site: empty, or ending in a slash. */
export interface Document<View> {
  view: View;
  folder: string;
  title: string;
  summary: string;
  markdown: string;
}

export interface Contents {
  tree: TreeNode[];
  overview: Overview;
  /** By module id. The one about the whole workspace is among them, where it was written. */
  pages: Map<string, Document<PageView>>;
  /** By the record's path. */
  decisions: Map<string, Document<DecisionView>>;
}

/** A name that every host and file system takes as it is. One that had to change gets a hash, so no two collide. */
function portable(name: string): string {
  const plain = name
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, "-")
    .replace(/^[_-]+|-+$/g, "")
    .slice(0, 60);
  return plain === name ? name : `${plain || "page"}-${contentHash(name).slice(0, 8)}`;
}

const folderFor = (section: string, id: string) => `${section}/${id.split("/").map(portable).join("/")}/`;

export async function contentsOf(reading: Reading): Promise<Contents> {
  const tree = treeOf(reading);
  const pages: Contents["pages"] = new Map();
  for (const id of [WORKSPACE, ...idsIn(tree)]) {
    const page = readPage(reading, id);
    if (!page || (id === WORKSPACE && page.lines.length === 0)) continue;
    const markdown = withNotes(reading, page)
      .lines.map(({ text }) => text)
      .join("\n");
    // A note belongs to the page that raised it.
    const view = await pageView({ ...reading, caveats: new Caveats() }, page);
    const place =
      id === WORKSPACE
        ? { folder: "", title: "Overview", summary: "" }
        : { folder: folderFor("wiki", id), title: id, summary: describeModule(reading, id).summary };
    pages.set(id, { view, markdown, ...place });
  }
  const decisions: Contents["decisions"] = new Map();
  for (const decision of allDecisions(reading)) {
    const { path, title, summary } = decision;
    const view = decisionView(reading, decision);
    const markdown = contentOf(reading, decision).join("\n");
    decisions.set(path, { view, markdown, title, summary, folder: folderFor("decisions", path) });
  }
  return { tree, overview: await overviewOf(reading), pages, decisions };
}
