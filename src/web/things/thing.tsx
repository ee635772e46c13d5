import { Bot, Network, Route } from "lucide-preact";
import type { Use } from "../../api/knowledge.ts";
import type { ThingView } from "../../api/system.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { MapPage } from "../map/map-page.tsx";
import { Mentioned } from "../source/mentions.tsx";
import { Uses } from "../source/uses.tsx";
import { Loaded, Notes } from "../ui/states.tsx";
import { NameChips } from "./chips.tsx";

const TITLES: Record<string, string> = {
  declares: "Declared by",
  writes: "Written by",
  reads: "Read by",
  publishes: "Published by",
  subscribes: "Subscribed to by",
  references: "Used through its class by",
  possible: "Possibly used by",
};
const SHOWN_FIRST = 6;
const STORED = ["declares", "writes", "reads"];
/** These lists stand even when they are empty, since that nobody does it is an answer too. */
const SIDES: Record<string, string[]> = {
  env: ["declares", "reads"],
  config: ["declares", "reads"],
  topic: ["publishes", "subscribes"],
};
const KIND_NAMES: Record<string, string> = { env: "environment variable", config: "setting", field: "message field" };

const sideOf = ({ kind, possible }: Use) => (possible ? "possible" : kind);

export function Thing({ target }: { target: string }) {
  const thing = useApi<ThingView>(withQuery("thing", { target }));
  return (
    <MapPage steps={[{ label: "Names", href: "/app/names" }, { label: thing.data?.name ?? target }]}>
      <Loaded from={thing}>{(data) => <About key={data.target} {...data} />}</Loaded>
    </MapPage>
  );
}

function About({ name, kind, target, services, uses, total, mentions, kin, notes }: ThingView) {
  const [repo] = target.split("#");
  const sides = new Set([
    ...(SIDES[kind] ?? STORED),
    ...uses.filter(({ possible }) => !possible).map(sideOf),
    ...uses.map(sideOf),
  ]);
  return (
    <>
      <div class="title-row">
        <h1 class="mono">{name}</h1>
        <p class="actions">
          {kind === "topic" && (
            <a class="button" href={addressOf.flow(target)}>
              <Route /> Flow
            </a>
          )}
          <a class="button" href={addressOf.map({ open: repo, select: target })}>
            <Network /> Impact
          </a>
          <a class="button" href={addressOf.playground("graph_neighbors", { target })}>
            <Bot /> Agent's view
          </a>
        </p>
      </div>
      <p class="facts">
        <span class="badge info">{KIND_NAMES[kind] ?? kind}</span>
        {services.map((service) => (
          <span key={service}>{service}</span>
        ))}
      </p>
      <Notes notes={total > uses.length ? [...notes, `These are ${uses.length} of its ${total} uses.`] : notes} />
      {kin.length > 0 && (
        <section class="kin" aria-label={kind === "table" ? "Columns" : "Table"}>
          <h2 class="label">{kind === "table" ? "Columns" : "Table"}</h2>
          <NameChips names={kin} addressOf={addressOf.thing} />
        </section>
      )}
      <div class="sides">
        {[...sides].map((side) => {
          const own = uses.filter((use) => sideOf(use) === side);
          const title = TITLES[side] ?? side;
          return (
            <section key={side} class="card" aria-label={title}>
              <h2 class="label">
                {title} <span class="count">{own.length}</span>
              </h2>
              <Uses first={SHOWN_FIRST} uses={own.map((use) => (use.possible ? use : { ...use, kind: "" }))} />
              {own.length === 0 && <p class="muted small">Nothing that the graph knows of.</p>}
            </section>
          );
        })}
        <div class="card">
          <Mentioned mentions={mentions} />
        </div>
      </div>
    </>
  );
}
