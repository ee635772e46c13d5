import { Route } from "lucide-preact";
import type { Entrance } from "../../api/system.ts";
import { addressOf } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { matching, Rows } from "../ui/filter.tsx";
import { KindIcon } from "../ui/kind-icon.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Place } from "../ui/text.tsx";
import { holds } from "../wiki/tree-shape.ts";

/** The routes and screens to start from, narrowed by what is being typed. */
export function Entrances({ typed, repo }: { typed: string; repo: string }) {
  const entrances = useApi<Entrance[]>("flow/entrances");
  return (
    <Loaded from={entrances}>
      {(all) => {
        const fitting = matching(
          all.filter(({ service }) => !repo || holds(repo, service)),
          typed,
          ({ name, service, handler }) => `${name} ${service} ${handler}`,
        );
        if (all.length === 0) {
          return (
            <Empty title="The indexed code serves no routes" Icon={Route}>
              <p>Name a function or a file above, or ask a question.</p>
            </Empty>
          );
        }
        if (fitting.length === 0)
          return <p class="muted">No route fits. Press Enter to follow it as a name or a question.</p>;
        return (
          <Rows items={fitting}>
            {({ name, target, service, handler }) => (
              <li key={target} class="listed">
                <a class="entry" href={addressOf.flow(target)}>
                  <KindIcon kind="operation" />
                  <strong>{name}</strong>
                  <span class="wide-only">{handler}</span>
                  <small>
                    <Place text={service} />
                  </small>
                </a>
              </li>
            )}
          </Rows>
        );
      }}
    </Loaded>
  );
}
