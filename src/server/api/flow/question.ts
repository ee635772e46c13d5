import type { FlowView } from "../../../api/system.ts";
import type { Reading } from "../../../graph/reading.ts";
import type { Subject } from "../../../graph/targets/resolve.ts";
import type { QuotedPassage } from "../../../pack/plan.ts";
import { answer } from "../../../pack/question/question.ts";
import { shortName } from "../../../wiki/facts/flows.ts";
import { excerptsOf } from "../excerpts.ts";
import { lastName } from "../map/drawing.ts";
import { symbolRow } from "../symbol.ts";
import { CALLER, inLanes, type PlacedHop } from "./parties.ts";

/** The hops and the other lines that `context_pack` gives an agent for this question. */
export async function flowAsked(reading: Reading, text: string, subject?: Subject): Promise<Partial<FlowView>> {
  const { catalog, settings } = reading;
  const { items } = await answer(reading, { text, terms: [], subject, isFlow: true }, settings.pack.default_tokens);
  const passagesOf = (wanted: string) =>
    items.flatMap(({ kind, forms }) => (kind === wanted ? (forms().at(-1)?.passages ?? []) : []));
  const stops = passagesOf("flow");
  const sourceOf = ({ cameBy }: QuotedPassage) => cameBy && stops[cameBy.passage];
  const depthOf = (stop?: QuotedPassage): number => (stop ? depthOf(sourceOf(stop)) + 1 : -1);
  const hops = stops.map((stop): PlacedHop => {
    const { file, numbers, cameBy: { via } = {} } = stop;
    const node = catalog.symbolAt(file, numbers[0] ?? 1);
    const remote = via?.startsWith("topic:") ? "publishes" : "invokes";
    const kind = via ? remote : "calls";
    const source = sourceOf(stop);
    return {
      kind: source ? kind : "starts",
      label: via ? shortName(via) : (node?.name ?? lastName(file.path)),
      depth: depthOf(stop),
      from: source?.file.path ?? CALLER,
      to: file.path,
      arrives: node && symbolRow(catalog, node),
      code: excerptsOf(reading, file, numbers),
      isMain: true,
    };
  });
  const beside = passagesOf("code").flatMap(({ file, numbers }) => excerptsOf(reading, file, numbers));
  return { ...inLanes(catalog, hops), beside };
}
