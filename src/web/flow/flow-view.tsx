import { Bot, Route } from "lucide-preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { FolderView } from "../../api/knowledge.ts";
import type { FlowView } from "../../api/system.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { Quoted } from "../code/quoted.tsx";
import { MapPage } from "../map/map-page.tsx";
import { NameChips } from "../things/chips.tsx";
import { Empty, Loaded, Notes } from "../ui/states.tsx";
import { counted, languageOf } from "../ui/text.tsx";
import { Entrances } from "./entrances.tsx";
import { Hops } from "./hops.tsx";
import { Sequence } from "./sequence.tsx";

export function Flows() {
  const { from, repo } = useLocation().query;
  const flow = useApi<FlowView>(from ? withQuery("flow", { from, repo }) : undefined);
  if (!from) return <Start />;
  return (
    <MapPage steps={[{ label: "Flows", href: addressOf.flow("") }, { label: flow.data?.title ?? from }]}>
      <Loaded from={flow}>
        {(data) => (data.candidates.length > 0 ? <Candidates {...data} /> : <Flow {...data} />)}
      </Loaded>
    </MapPage>
  );
}

function Start() {
  const { route } = useLocation();
  const [typed, setTyped] = useState("");
  const [repo, setRepo] = useState("");
  const repos = useApi<FolderView>("source").data?.entries ?? [];
  function follow(event: Event): void {
    event.preventDefault();
    if (typed.trim()) route(addressOf.flow(typed.trim(), repo));
  }
  return (
    <MapPage steps={[{ label: "Flows" }]}>
      <h1>Flows</h1>
      <p class="lead">What a route, a screen or a function sets off, hop by hop, down to the tables.</p>
      <div class="stack">
        <form class="search-form wraps" onSubmit={follow}>
          <input
            type="search"
            aria-label="A route, a screen, a function or a question"
            placeholder="A route, a screen, a function or a question"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          {repos.length > 1 && (
            <select aria-label="Repository" value={repo} onChange={(event) => setRepo(event.currentTarget.value)}>
              <option value="">All repositories</option>
              {repos.map(({ path }) => (
                <option key={path}>{path}</option>
              ))}
            </select>
          )}
          <button type="submit" class="button primary">
            Follow
          </button>
        </form>
        <Entrances typed={typed} repo={repo} />
      </div>
    </MapPage>
  );
}

function Candidates({ title, candidates }: FlowView) {
  return (
    <>
      <h1 class="mono">{title}</h1>
      <p class="lead">It has several meanings. Choose one.</p>
      <NameChips names={candidates.map((target) => ({ name: target, target }))} addressOf={addressOf.flow} />
    </>
  );
}

function Flow({ title, kind, parties, hops, before, onward, beside, notes }: FlowView) {
  const { query, path } = useLocation();
  const isWhole = query.calls === "all";
  const isAsked = kind === "question";
  const shown = hops.filter(({ isMain }) => isMain || isWhole).map((hop, index) => ({ ...hop, number: index + 1 }));
  const lesser = hops.filter(({ isMain }) => !isMain).length;
  return (
    <>
      <div class="title-row">
        <h1 class={isAsked ? undefined : "mono"} lang={languageOf(title)}>
          {title}
        </h1>
        {isAsked && (
          <a class="button" href={addressOf.playground("context_pack", { intent: title, target: query.repo })}>
            <Bot /> Agent's view
          </a>
        )}
        {lesser > 0 && (
          <a class="button" href={withQuery(path, { ...query, calls: isWhole ? undefined : "all" })}>
            {isWhole ? "Show the main hops" : `Show ${counted(lesser, "more call")}`}
          </a>
        )}
      </div>
      <p class="muted">
        {isAsked
          ? "The functions that fit the question best, in the order in which control passes through them."
          : "What it may set off, in the order of the lines. Only resolved edges are followed, through every branch."}
      </p>
      <Notes notes={notes} />
      {before.length > 0 && (
        <section class="kin" aria-label="Reached from">
          <h2 class="label">Reached from</h2>
          <NameChips names={before} addressOf={addressOf.flow} />
        </section>
      )}
      <Sequence parties={parties} hops={shown} />
      <Hops hops={shown} parties={parties} />
      {hops.length === 0 && (
        <Empty
          title={isAsked ? "No chain of calls fits this question" : "Nothing in the index handles it"}
          Icon={Route}
        >
          {isAsked && <p>Try the words that the code uses, or start from a route.</p>}
        </Empty>
      )}
      {onward.length > 0 && (
        <section aria-label="Onward">
          <h2>Its links, forms and callbacks lead on to</h2>
          <NameChips names={onward} addressOf={addressOf.flow} />
        </section>
      )}
      {beside.length > 0 && (
        <section aria-label="Other lines">
          <h2>Other lines that bear on it</h2>
          <div class="card">
            <Quoted excerpts={beside} />
          </div>
        </section>
      )}
    </>
  );
}
