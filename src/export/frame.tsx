// What stands around every page of an exported site. All addresses are relative, and name their index.html.
import { ChevronDown, ChevronRight, LayoutGrid, PanelLeft, Scale } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { TreeNode } from "../api/knowledge.ts";
import { holds } from "../web/wiki/tree-shape.ts";
import type { Contents } from "./contents.ts";
import type { Diagrams } from "./diagrams.ts";

export const DECISIONS_FOLDER = "decisions/";
export const ALL_PAGES_FOLDER = "pages/";
const NEIGHBOURS = 24;
const CONTENT_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; base-uri 'none'";

/** The site as one of its pages sees it. */
export class Site {
  readonly root: string;

  constructor(
    readonly contents: Contents,
    readonly diagrams: Diagrams,
    readonly folder: string,
  ) {
    this.root = folder.replace(/[^/]+/g, "..");
  }

  address = (folder: string) => `${this.root}${folder}index.html`;
  page = (id: string) => this.#addressOf(this.contents.pages.get(id));
  decision = (path: string) => this.#addressOf(this.contents.decisions.get(path));

  #addressOf(document?: { folder: string }): string | undefined {
    return document && this.address(document.folder);
  }
}

interface FrameProps {
  site: Site;
  title: string;
  /** The module whose page this is. */
  current?: string;
  children: ComponentChildren;
}

export function Frame({ site, title, current = "", children }: FrameProps) {
  const { root, folder, contents } = site;
  const links = (
    <div class="sidebar-content">
      <a class="side-link" href={site.address("")} aria-current={folder === "" ? "page" : undefined}>
        <LayoutGrid /> Overview
      </a>
      {contents.decisions.size > 0 && (
        <a
          class="side-link"
          href={site.address(DECISIONS_FOLDER)}
          aria-current={folder.startsWith(DECISIONS_FOLDER) ? "page" : undefined}
        >
          <Scale /> Decisions
        </a>
      )}
      <p class="label">Repositories</p>
      <Tree site={site} nodes={contents.tree} current={current} />
    </div>
  );
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content={CONTENT_POLICY} />
        <title>{`${title} · Wiki`}</title>
        <link rel="icon" href={`${root}assets/icon.svg`} />
        <link rel="stylesheet" href={`${root}assets/site.css`} />
        <script defer src={`${root}assets/site.js`} />
      </head>
      <body class="exported">
        <a class="skip" href="#content">
          Skip to the content
        </a>
        <header class="header">
          <a class="brand" href={site.address("")}>
            <img src={`${root}assets/icon.svg`} alt="" width="24" height="24" />
            Wiki
          </a>
          <div id="search" />
        </header>
        <div class="view">
          <nav class="sidebar" aria-label="Pages">
            <details>
              <summary class="sidebar-toggle">
                <PanelLeft /> Pages
              </summary>
            </details>
            {links}
          </nav>
          <main id="content" class="normal">
            {children}
          </main>
        </div>
      </body>
    </html>
  );
}

interface TreeProps {
  site: Site;
  nodes: readonly TreeNode[];
  parent?: string;
  /** Without it, all of the tree is shown. */
  current?: string;
}

/** Beside a page it has only the way to that page and its nearest neighbours, so that no page grows with the wiki. */
export function Tree({ site, nodes, parent, current }: TreeProps) {
  const isWhole = current === undefined;
  const place = isWhole ? 0 : nodes.findIndex(({ id }) => holds(id, current));
  const first = Math.max(0, Math.min(place - NEIGHBOURS / 2, nodes.length - NEIGHBOURS));
  const shown = isWhole ? nodes : nodes.slice(first, first + NEIGHBOURS);
  return (
    <ul class="tree">
      {shown.map(({ id, children }) => {
        const isOpen = isWhole || holds(id, current);
        return (
          <li key={id} id={isWhole && children.length > 0 ? `in.${id}` : undefined}>
            <div class="branch">
              {children.length > 0 && <span>{isOpen ? <ChevronDown /> : <ChevronRight />}</span>}
              <a href={site.page(id)} aria-current={id === current ? "page" : undefined}>
                {parent ? id.slice(parent.length + 1) : id}
              </a>
            </div>
            {children.length > 0 && isOpen && <Tree site={site} nodes={children} parent={id} current={current} />}
          </li>
        );
      })}
      {shown.length < nodes.length && (
        <li class="branch">
          <a class="all" href={site.address(ALL_PAGES_FOLDER) + (parent ? `#in.${encodeURIComponent(parent)}` : "")}>
            All {nodes.length.toLocaleString("en")}…
          </a>
        </li>
      )}
    </ul>
  );
}
