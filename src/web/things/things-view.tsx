import { Tags } from "lucide-preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { ThingRow } from "../../api/system.ts";
import { addressOf, lastName, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { MapPage } from "../map/map-page.tsx";
import { Filter, matching, Rows } from "../ui/filter.tsx";
import { KindIcon } from "../ui/kind-icon.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted } from "../ui/text.tsx";
import { Tabs } from "../ui/view.tsx";
import { Thing } from "./thing.tsx";

const KINDS: Record<string, string> = { table: "Tables", topic: "Topics", env: "Variables", config: "Settings" };

export function Names() {
  const { target, kind = "table" } = useLocation().query;
  return target ? <Thing target={target} /> : <Things kind={kind} />;
}

/** The repository once, and then its services by their last names. */
function whereOf(services: readonly string[]): string {
  const [repo] = services[0]?.split("/") ?? [];
  const inner = services.filter((id) => id !== repo).map(lastName);
  return inner.length > 0 ? `${repo}: ${inner.join(", ")}` : (repo ?? "");
}

function Things({ kind }: { kind: string }) {
  const rows = useApi<ThingRow[]>(withQuery("things", { kind }));
  const [filter, setFilter] = useState("");
  const plural = KINDS[kind]?.toLowerCase() ?? "names";
  const tabs = Object.entries(KINDS).map(([id, label]) => ({
    label,
    href: withQuery("/app/names", { kind: id }),
    isCurrent: id === kind,
  }));
  return (
    <MapPage steps={[{ label: "Names" }]}>
      <h1>Names</h1>
      <p class="lead">What ties code together by a name alone, which no compiler checks.</p>
      <Tabs label="Kinds" tabs={tabs} />
      <Loaded from={rows}>
        {(all) =>
          all.length === 0 ? (
            <Empty title={`The indexed code names no ${plural}`} Icon={Tags} />
          ) : (
            <div class="stack">
              <Filter label={`Filter ${plural}`} value={filter} onChange={setFilter} />
              <Rows key={kind} items={matching(all, filter, ({ name, services }) => [name, ...services].join(" "))}>
                {({ name, target, services, files }) => (
                  <li key={target} class="listed">
                    <a class="entry" href={addressOf.thing(target)}>
                      <KindIcon kind={kind} />
                      <strong>{name}</strong>
                      <span>{whereOf(services)}</span>
                      <small>{counted(files, "file")}</small>
                    </a>
                  </li>
                )}
              </Rows>
            </div>
          )
        }
      </Loaded>
    </MapPage>
  );
}
