import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { DecisionView, PageView } from "../api/knowledge.ts";
import { Notes } from "../web/ui/states.tsx";
import { languageOf } from "../web/ui/text.tsx";
import { Trail } from "../web/ui/view.tsx";
import { ModuleCards } from "../web/wiki/cards.tsx";
import { Contents as OnThisPage } from "../web/wiki/prose.tsx";
import { DecisionList, DecisionStatus, Provenance } from "../web/wiki/standing.tsx";
import { CODE_HEADING, RECORDS_HEADING, titleOf, trailOf } from "../web/wiki/tree-shape.ts";
import { Article } from "./article.tsx";
import type { Contents } from "./contents.ts";
import type { Diagrams } from "./diagrams.ts";
import { ALL_PAGES_FOLDER, DECISIONS_FOLDER, Frame, Site, Tree } from "./frame.tsx";

/** Every HTML file of the site, by its name. */
export function htmlFiles(contents: Contents, diagrams: Diagrams): [name: string, html: string][] {
  const modules = new Set(contents.pages.keys());
  const file = (folder: string, page: (site: Site) => VNode): [string, string] => [
    `${folder}index.html`,
    `<!doctype html>${renderToString(page(new Site(contents, diagrams, folder)))}`,
  ];
  return [
    file("", (site) => <Home site={site} />),
    file(ALL_PAGES_FOLDER, (site) => <AllPages site={site} />),
    file(DECISIONS_FOLDER, (site) => <Decisions site={site} />),
    ...[...contents.pages.values()]
      .filter(({ folder }) => folder !== "")
      .map(({ folder, view }) => file(folder, (site) => <Page site={site} page={view} modules={modules} />)),
    ...[...contents.decisions.values()].map(({ folder, view }) =>
      file(folder, (site) => <Decision site={site} {...view} />),
    ),
  ];
}

function Home({ site }: { site: Site }) {
  const { modules, page } = site.contents.overview;
  return (
    <Frame site={site} title="Overview">
      <h1>Overview</h1>
      <p class="lead">
        The wiki of these repositories. Agents can begin at <a href="llms.txt">llms.txt</a>.
      </p>
      <ModuleCards modules={modules} addressOf={site.page} />
      {page && (
        <article>
          <h2>About the workspace</h2>
          <Provenance page={page} />
          <Article site={site} doc={page.doc} claims={page.claims} />
        </article>
      )}
    </Frame>
  );
}

function AllPages({ site }: { site: Site }) {
  return (
    <Frame site={site} title="All pages">
      <div class="reading stack">
        <h1>All pages</h1>
        <Tree site={site} nodes={site.contents.tree} />
      </div>
    </Frame>
  );
}

function Page({ site, page, modules }: { site: Site; page: PageView; modules: ReadonlySet<string> }) {
  const { id, doc, claims, decisions, notes } = page;
  const title = titleOf(page, modules);
  const steps = trailOf(id, modules).map((step) => ({
    ...step,
    href: step.id === id ? undefined : site.page(step.id),
  }));
  return (
    <Frame site={site} title={id} current={id}>
      <div class="with-contents">
        <article>
          <Trail steps={[{ label: "Wiki", href: site.address("") }, ...steps]} />
          <h1 lang={languageOf(title)}>{title}</h1>
          <div class="page-actions">
            <Provenance page={page} />
          </div>
          <Notes notes={notes} />
          <Article site={site} doc={doc} claims={claims} />
          {decisions.length > 0 && (
            <section>
              <h2 id={RECORDS_HEADING.id}>{RECORDS_HEADING.text}</h2>
              <DecisionList decisions={decisions} addressOf={site.decision} />
            </section>
          )}
        </article>
        <OnThisPage doc={doc} more={decisions.length > 0 ? [RECORDS_HEADING] : []} />
      </div>
    </Frame>
  );
}

function Decisions({ site }: { site: Site }) {
  const decisions = [...site.contents.decisions.values()].map(({ view }) => view);
  return (
    <Frame site={site} title="Decisions">
      <div class="reading">
        <h1>Decisions</h1>
        <p class="lead">Why the code is as it is.</p>
        {decisions.length > 0 && <DecisionList decisions={decisions} addressOf={site.decision} />}
      </div>
    </Frame>
  );
}

function Decision({ site, id, title, status, path, doc, code }: DecisionView & { site: Site }) {
  return (
    <Frame site={site} title={title}>
      <div class="with-contents">
        <article>
          <Trail steps={[{ label: "Decisions", href: site.address(DECISIONS_FOLDER) }, { label: id }]} />
          <h1 lang={languageOf(title)}>{title}</h1>
          <p class="facts page-actions">
            <DecisionStatus status={status} /> <span class="place">{path}</span>
          </p>
          <Article site={site} doc={doc} />
          {code.length > 0 && (
            <section>
              <h2 id={CODE_HEADING.id}>{CODE_HEADING.text}</h2>
              <ul class="card rows">
                {code.map((tie) => (
                  <li key={`${tie.path}#${tie.symbol}`} class="row-head">
                    {tie.symbol && <strong>{tie.symbol}</strong>} <span class="place">{tie.path}</span>
                  </li>
                ))}
              </ul>
            </section>
          )}
        </article>
        <OnThisPage doc={doc} more={code.length > 0 ? [CODE_HEADING] : []} />
      </div>
    </Frame>
  );
}
