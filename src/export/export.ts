import { readdirSync, readFileSync } from "node:fs";
import { textIn } from "../api/document-text.ts";
import { LoregateError } from "../base/errors.ts";
import { builtFile } from "../base/installation.ts";
import type { Reading } from "../graph/reading.ts";
import type { SearchDocument } from "../web/site/search-index.ts";
import { asText } from "../wiki/markdown.ts";
import { type Contents, contentsOf, type Document } from "./contents.ts";
import { drawDiagrams } from "./diagrams.ts";
import { replaceExport } from "./folder.ts";
import { htmlFiles } from "./pages.tsx";

export interface ExportReport {
  folder: string;
  pages: number;
  decisions: number;
  /** The repositories that the reader may not see. */
  left_out: string[];
}

/** Writes the wiki, as far as this reading sees it, as a static site. */
export async function exportSite(reading: Reading, folder: string): Promise<ExportReport> {
  const contents = await contentsOf(reading);
  const documents = [...contents.pages.values(), ...contents.decisions.values()];
  const hidden = [...reading.catalog.hidden];
  if (documents.length === 0) {
    const hint =
      hidden.length > 0
        ? "An export leaves out what `policy.repos` keeps from an anonymous agent."
        : "Add a repository with `loregate index PATH`.";
    throw new LoregateError("not_found", "The wiki has no pages to export.", hint);
  }
  const diagrams = await drawDiagrams(documents.flatMap(({ view }) => view.doc.nodes));
  const assets = readdirSync(builtFile("web/site"));
  replaceExport(
    folder,
    new Map<string, string | Uint8Array>([
      ...htmlFiles(contents, diagrams),
      ...documents.map((document) => [`${document.folder}index.md`, `${document.markdown}\n`] as const),
      ...assets.map((name) => [`assets/${name}`, readFileSync(builtFile(`web/site/${name}`))] as const),
      ["assets/documents.js", searchScript(contents)],
      ["llms.txt", guideForModels(contents)],
      ["llms-full.txt", `${documents.map(({ markdown }) => markdown).join("\n\n---\n\n")}\n`],
      // Without it, GitHub Pages would make an index.html of each index.md.
      [".nojekyll", ""],
    ]),
  );
  return { folder, pages: contents.pages.size, decisions: contents.decisions.size, left_out: hidden };
}

/** A script and not JSON, which a page that is opened from a disk could not fetch. */
function searchScript({ pages, decisions }: Contents): string {
  const documents = [...pages.values(), ...decisions.values()].map(
    ({ folder, title, summary, view }): SearchDocument => ({
      id: `${folder}index.html`,
      title,
      summary,
      text: view.doc.nodes.map((node) => textIn(node, " ")).join(" "),
    }),
  );
  return `window.wikiDocuments = ${JSON.stringify(documents)};\n`;
}

/** In the format of llmstxt.org. */
function guideForModels({ pages, decisions }: Contents): string {
  const section = (heading: string, documents: Document<unknown>[]) => {
    const lines = documents.map(({ folder, title, summary }) =>
      `- [${asText(title)}](${folder}index.md)${summary && `: ${summary}`}`.replace(/\s+/g, " "),
    );
    return lines.length > 0 ? `\n## ${heading}\n\n${lines.join("\n")}\n` : "";
  };
  const lead =
    "# Wiki\n\n> A page for each module of these repositories, and their decision records, as Markdown. llms-full.txt holds them all.\n";
  return lead + section("Modules", [...pages.values()]) + section("Decisions", [...decisions.values()]);
}
