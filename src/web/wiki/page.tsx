import { Bot, CodeXml, Network } from "lucide-preact";
import type { PageView } from "../../api/knowledge.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { Loaded, Notes } from "../ui/states.tsx";
import { languageOf } from "../ui/text.tsx";
import { Trail, useTitle } from "../ui/view.tsx";
import { Article } from "./article.tsx";
import { Contents } from "./prose.tsx";
import { DecisionList, Provenance } from "./standing.tsx";
import { RECORDS_HEADING, titleOf, trailOf } from "./tree-shape.ts";

export function Page({ id, modules }: { id: string; modules: ReadonlySet<string> }) {
  const page = useApi<PageView>(withQuery("wiki/page", { id }));
  useTitle(id);
  return <Loaded from={page}>{(data) => <PageBody key={data.id} page={data} modules={modules} />}</Loaded>;
}

function PageBody({ page, modules }: { page: PageView; modules: ReadonlySet<string> }) {
  const { id, doc, code, decisions } = page;
  const title = titleOf(page, modules);
  const steps = trailOf(id, modules).map((step) => ({
    ...step,
    href: step.id === id ? undefined : addressOf.page(step.id),
  }));
  return (
    <div class="with-contents">
      <article>
        <Trail steps={[{ label: "Wiki", href: "/" }, ...steps]} />
        <h1 lang={languageOf(title)}>{title}</h1>
        <Provenance page={page} />
        <p class="actions page-actions">
          {code && (
            <>
              <a class="button" href={addressOf.source(code)}>
                <CodeXml /> Source
              </a>
              <a class="button" href={addressOf.map({ open: code })}>
                <Network /> Map
              </a>
            </>
          )}
          <a class="button" href={addressOf.playground("wiki_get_module", { module_id: id, depth: "full" })}>
            <Bot /> What an agent gets
          </a>
        </p>
        <Notes notes={page.notes} />
        <Article doc={doc} claims={page.claims} />
        {decisions.length > 0 && (
          <section>
            <h2 id={RECORDS_HEADING.id}>{RECORDS_HEADING.text}</h2>
            <DecisionList decisions={decisions} addressOf={addressOf.decision} />
          </section>
        )}
      </article>
      <Contents doc={doc} more={decisions.length > 0 ? [RECORDS_HEADING] : []} />
    </div>
  );
}
