import { BookOpen, Network } from "lucide-preact";
import type { LinkPart, SystemLink, SystemNode, SystemView } from "../../api/system.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { Uses } from "../source/uses.tsx";
import { NameChips } from "../things/chips.tsx";
import { More } from "../ui/filter.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";
import { touches } from "./drawing.tsx";

const SHOWN_FIRST = 60;
const PARTS_SHOWN_FIRST = 12;
const VERBS = {
  calls: "calls",
  publishes: "publishes to",
  subscribes: "subscribes to",
  stores: "stores",
  reads: "reads",
};

/** Said of the service, whichever way its arrow runs. */
function sentenceOf({ nodes }: SystemView, { from, to, does }: SystemLink): string {
  const ends = [from, to].map((id) => nodes.find((node) => node.id === id)?.label);
  const [service, other] = does === "subscribes" || does === "reads" ? ends.reverse() : ends;
  return `${service} ${VERBS[does]} ${other}`;
}

function detailOf({ does, names }: SystemLink): string {
  if (does === "calls") return names.join(", ") || "It has its address";
  return names.length > 1 ? names.join(", ") : "";
}

export function AboutSystem({ system }: { system: SystemView }) {
  const { repo, nodes } = system;
  const lists = Object.entries({
    [repo ? "Services" : "Repositories"]: nodes.filter(({ things }) => !things),
    Topics: nodes.filter(({ kind }) => kind === "topic"),
    Tables: nodes.filter(({ kind }) => kind === "table"),
  });
  return (
    <Panel label="About this map" title={repo ?? "All repositories"}>
      <p class="muted">Choose a link to read the lines that make it, or a box to list its links.</p>
      {lists.flatMap(([title, own]) =>
        own.length === 0 ? (
          []
        ) : (
          <div key={title} class="uses">
            <h3 class="label">{title}</h3>
            <More items={own} first={SHOWN_FIRST}>
              {({ id, label, detail }) => (
                <a key={id} href={addressOf.system({ repo, select: id })}>
                  <strong>
                    {label} <small>{detail}</small>
                  </strong>
                </a>
              )}
            </More>
          </div>
        ),
      )}
    </Panel>
  );
}

export function NodePanel({ system, node }: { system: SystemView; node: SystemNode }) {
  const { repo } = system;
  const { id, label, kind, things } = node;
  const links = system.links.filter((link) => touches(link, id));
  const lists = Object.entries({
    "Going out": links.filter(({ from }) => from === id),
    "Coming in": links.filter(({ to }) => to === id),
  });
  return (
    <Panel label="Links" title={label} kind={kind} closeHref={addressOf.system({ repo })}>
      {things ? (
        <NameChips names={things} addressOf={addressOf.thing} />
      ) : (
        <>
          {id !== label && <p class="place">{id}</p>}
          <p class="actions">
            <a class="button" href={addressOf.map({ open: id })}>
              <Network /> Code
            </a>
            <a class="button" href={addressOf.page(id)}>
              <BookOpen /> Wiki
            </a>
          </p>
        </>
      )}
      {links.length === 0 && <p class="muted">No request, message or query ties it to another box.</p>}
      {lists.flatMap(([title, own]) =>
        own.length === 0 ? (
          []
        ) : (
          <div key={title} class="uses">
            <h3 class="label">{title}</h3>
            {own.map((link) => (
              <a key={`${link.from} ${link.to}`} href={addressOf.system({ repo, from: link.from, to: link.to })}>
                <strong>{sentenceOf(system, link)}</strong>
                <small>{detailOf(link)}</small>
              </a>
            ))}
          </div>
        ),
      )}
    </Panel>
  );
}

export function LinkPanel({ system, link }: { system: SystemView; link: SystemLink }) {
  const { repo } = system;
  const parts = useApi<LinkPart[]>(withQuery("system/link", { repo, from: link.from, to: link.to }));
  return (
    <Panel label="Link" title={sentenceOf(system, link)} closeHref={addressOf.system({ repo })}>
      <Loaded from={parts}>
        {(data) => (
          <More items={data} first={PARTS_SHOWN_FIRST}>
            {({ kind, name, target, uses }) => (
              <section key={target ?? name} aria-label={name}>
                <h3 class="label">
                  {target ? (
                    <a href={(kind === "operation" ? addressOf.flow : addressOf.thing)(target)}>{name}</a>
                  ) : (
                    name
                  )}
                </h3>
                <Uses uses={uses} />
              </section>
            )}
          </More>
        )}
      </Loaded>
    </Panel>
  );
}
