import { ArrowRight } from "lucide-preact";
import type { FlowHop, Party } from "../../api/system.ts";
import { addressOf } from "../addresses.ts";
import { Quoted } from "../code/quoted.tsx";

export type NumberedHop = FlowHop & { number: number };

/** The others go by their names alone. */
const SAID = new Set(["reads", "writes", "publishes"]);

export const hopAnchor = ({ number }: NumberedHop) => `hop-${number}`;
export const labelOf = ({ kind, label }: FlowHop) => (SAID.has(kind) ? `${kind} ${label}` : label);

export function Hops({ hops, parties }: { hops: readonly NumberedHop[]; parties: readonly Party[] }) {
  const nameOf = (party: string) => parties.find(({ id }) => id === party)?.label;
  // The last hop at each depth, which is the one that a deeper hop comes from.
  const trail: NumberedHop[] = [];
  return (
    <ol class="hops" aria-label="Hops">
      {hops.map((hop) => {
        const { number, kind, depth, from, to, arrives, thing, code } = hop;
        const source = trail[depth - 1];
        trail[depth] = hop;
        return (
          <li key={number} id={hopAnchor(hop)}>
            <span class="step">{number}</span>
            <div class="card">
              <div class="card-head">
                <strong>{thing ? <a href={addressOf.thing(thing)}>{labelOf(hop)}</a> : labelOf(hop)}</strong>
                {kind === "invokes" && <span class="badge info">request</span>}
                <span class="facts">
                  {from !== to && nameOf(from) && nameOf(to) && (
                    <span class="way">
                      {nameOf(from)} <ArrowRight role="img" aria-label="to" /> {nameOf(to)}
                    </span>
                  )}
                  {source && source.number !== number - 1 && <a href={`#${hopAnchor(source)}`}>from {source.number}</a>}
                </span>
                {arrives && (
                  <a
                    class="pushed small"
                    href={arrives.kind === "file" ? addressOf.source(arrives.path) : addressOf.symbol(arrives)}
                  >
                    {arrives.kind === "file" ? "Source" : arrives.name}
                  </a>
                )}
              </div>
              <Quoted excerpts={code} />
            </div>
          </li>
        );
      })}
    </ol>
  );
}
