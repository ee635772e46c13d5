import type { FlowView } from "../../api/system.ts";
import { KindIcon } from "../ui/kind-icon.tsx";
import { hopAnchor, labelOf, type NumberedHop } from "./hops.tsx";

/** The hops that pass from one party to another, each an arrow between two lanes that leads to its code. */
export function Sequence({ parties, hops }: { parties: FlowView["parties"]; hops: readonly NumberedHop[] }) {
  const laneOf = (party: string) => parties.findIndex(({ id }) => id === party);
  const crossing = hops.filter(({ from, to, isMain }) => isMain && from !== to);
  if (crossing.length < 2) return null;
  return (
    <nav class="sequence card" aria-label="Sequence">
      <div style={{ "--lanes": parties.length }}>
        <ul>
          {parties.map(({ id, label, kind }) => (
            <li key={id}>
              <span title={id.startsWith(":") ? undefined : id}>
                <KindIcon kind={kind} />{" "}
                <strong>{label.split(/(?<=_)|(?=\.)/).flatMap((piece) => [piece, <wbr key={piece} />])}</strong>
              </span>
            </li>
          ))}
        </ul>
        <ol>
          {crossing.map((hop) => {
            const from = laneOf(hop.from);
            const to = laneOf(hop.to);
            return (
              <li
                key={hop.number}
                class={`${hop.kind} ${to < from ? "back" : ""}`}
                style={{ "--first": Math.min(from, to), "--span": Math.abs(to - from) }}
              >
                <a href={`#${hopAnchor(hop)}`} title={`${parties[from]?.label} → ${parties[to]?.label}`}>
                  <span>
                    <small>{hop.number}</small> {labelOf(hop)}
                  </span>
                </a>
              </li>
            );
          })}
        </ol>
      </div>
    </nav>
  );
}
