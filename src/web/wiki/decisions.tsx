import { Scale } from "lucide-preact";
import type { DecisionRow, DecisionView } from "../../api/knowledge.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { languageOf } from "../ui/text.tsx";
import { Trail, useTitle } from "../ui/view.tsx";
import { Article } from "./article.tsx";
import { Contents } from "./prose.tsx";
import { DecisionList, DecisionStatus } from "./standing.tsx";
import { CODE_HEADING } from "./tree-shape.ts";

export function Decisions() {
  const decisions = useApi<DecisionRow[]>("decisions");
  useTitle("Decisions");
  return (
    <div class="reading">
      <h1>Decisions</h1>
      <p class="lead">Why the code is as it is. An agent is given the records that bear on what it changes.</p>
      <Loaded from={decisions}>
        {(rows) =>
          rows.length > 0 ? (
            <DecisionList decisions={rows} addressOf={addressOf.decision} />
          ) : (
            <Empty title="No decision records yet" Icon={Scale}>
              <p>
                Put them in a repository's <code>docs/adr/</code>, or beside a module's page as{" "}
                <code>001-title.md</code>.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

export function Decision({ record }: { record: string }) {
  const decision = useApi<DecisionView>(withQuery("decision", { path: record }));
  useTitle(decision.data?.title);
  return (
    <Loaded from={decision}>
      {({ id, title, status, path, doc, code }) => (
        <div class="with-contents" key={path}>
          <article>
            <Trail steps={[{ label: "Decisions", href: addressOf.decision("") }, { label: id }]} />
            <h1 lang={languageOf(title)}>{title}</h1>
            <p class="facts page-actions">
              <DecisionStatus status={status} />
              <a class="place" href={addressOf.source(path)}>
                {path}
              </a>
            </p>
            <Article doc={doc} />
            <h2 id={CODE_HEADING.id}>{CODE_HEADING.text}</h2>
            {code.length === 0 ? (
              <p class="muted">It names no file, folder or symbol that is in the index.</p>
            ) : (
              <ul class="card rows">
                {code.map((tie) => (
                  <li key={`${tie.path}#${tie.symbol}`} class="row-head">
                    <a href={addressOf.source(tie.path, { symbol: tie.target })}>{tie.symbol || tie.path}</a>
                    {tie.symbol && <span class="place">{tie.path}</span>}
                  </li>
                ))}
              </ul>
            )}
          </article>
          <Contents doc={doc} more={[CODE_HEADING]} />
        </div>
      )}
    </Loaded>
  );
}
