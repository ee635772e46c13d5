// The lanes of a sequence: services where a flow crosses some, and otherwise files or, of many, their folders.
import type { FlowHop, FlowView, Party } from "../../../api/system.ts";
import { distinct } from "../../../base/collections.ts";
import type { Catalog } from "../../../graph/catalog.ts";
import { folderOf } from "../../../graph/model.ts";
import { serviceOf } from "../../../graph/services.ts";
import { lastName } from "../map/drawing.ts";
import { withoutSharedStart } from "../system/system.ts";

/** Each end is a file's path, or a party that has no file. */
export interface PlacedHop extends Omit<FlowHop, "from" | "to"> {
  from: string | Party;
  to: string | Party;
}

export const CALLER: Party = { id: ":caller", label: "caller", kind: "caller" };
export const DATABASE: Party = { id: ":database", label: "database", kind: "table" };
export const UNKNOWN: Party = { id: ":unknown", label: "not indexed", kind: "unknown" };

const MAX_FILES = 7;

export function inLanes(catalog: Catalog, hops: readonly PlacedHop[]): Pick<FlowView, "parties" | "hops"> {
  const ends = hops.flatMap(({ from, to, isMain }) => (isMain ? [from, to] : []));
  const paths = [...new Set(ends.filter((end) => typeof end === "string"))];
  const services = new Set(paths.map((path) => serviceOf(catalog, path)));
  const shortened = withoutSharedStart([...services].map(lastName));
  const partyOf = (end: string | Party): Party => {
    if (typeof end !== "string") return end;
    if (services.size > 1) {
      const id = serviceOf(catalog, end);
      return { id, label: shortened(lastName(id)), kind: "service" };
    }
    const id = paths.length > MAX_FILES ? folderOf(end) : end;
    return { id, label: lastName(id), kind: id === end ? "file" : "folder" };
  };
  return {
    parties: distinct(ends.map(partyOf), ({ id }) => id),
    hops: hops.map((hop) => ({ ...hop, from: partyOf(hop.from).id, to: partyOf(hop.to).id })),
  };
}
