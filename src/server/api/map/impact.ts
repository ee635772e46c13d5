import type { ImpactView, ReachView } from "../../../api/map.ts";
import { groupBy } from "../../../base/collections.ts";
import { EDGE_KINDS } from "../../../graph/edge-kinds.ts";
import { type Change, changeOf, impactOf } from "../../../graph/impact.ts";
import { isThing } from "../../../graph/model.ts";
import { farEnd } from "../../../graph/neighbors.ts";
import type { Reading } from "../../../graph/reading.ts";
import { shownKind } from "../../../graph/relations.ts";
import { pathOfSubject } from "../../../graph/targets/resolve.ts";
import { type Sought, soughtFor } from "../../../search/mentions/mentions.ts";
import { mentionsBeside } from "../mentions.ts";
import { subjectOf } from "../names.ts";
import { symbolRow } from "../symbol.ts";
import { kindOfPath, lastName, symbolNode } from "./drawing.ts";

/** As far as `graph_impact` looks by default. */
const DEPTH = 3;

export async function impactView(reading: Reading, target: string): Promise<ImpactView> {
  const subject = subjectOf(reading, target);
  const path = pathOfSubject(subject);
  const kind = kindOfPath(path, subject.kind === "file");
  return {
    subject:
      subject.kind === "symbol" ? symbolNode(reading.catalog, subject.node) : { label: lastName(path), kind, path },
    ...(await reachOf(reading, await changeOf(reading, subject), [await soughtFor(reading, subject)])),
  };
}

/** What `graph_impact` finds, whole and by place, so that the map can light it up at any level. */
export async function reachOf(reading: Reading, change: Change, sought: readonly Sought[]): Promise<ReachView> {
  const { catalog } = reading;
  const { reached, isComplete } = await impactOf(reading, change, DEPTH);
  const certain = reached.filter(({ possible }) => !possible);
  // The node of an operation or a table lies in whichever file named it first, which says nothing about that folder.
  const code = certain.map(farEnd).filter((node) => node.kind !== "operation" && !isThing(node));
  const byFile = groupBy(code, ({ file }) => file.path);
  const tested = reached.filter(({ byName }) => !byName).map((step) => farEnd(step).file);
  return {
    reached: Object.fromEntries([...byFile].map(([file, nodes]) => [file, nodes.map(({ line }) => line)])),
    nearest: certain.map((step) => ({
      ...symbolRow(catalog, farEnd(step)),
      name: symbolNode(catalog, farEnd(step)).label,
      via:
        step.direction === "out"
          ? `${EDGE_KINDS[step.kind].passive} by ${step.source.name}`
          : `${shownKind(reading, step)} ${step.target.name}`,
    })),
    possible: reached.length - certain.length,
    mentions: await mentionsBeside(reading, sought, reached),
    tests: [...new Set(tested.filter(({ role }) => role === "test").map((file) => file.path))],
    isComplete,
  };
}
