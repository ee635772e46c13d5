import { distinct } from "../../base/collections.ts";
import { JOBS, type Thing } from "../../wiring/findings.ts";
import { THINGS, thingKey } from "../../wiring/thing-names.ts";
import type { Catalog } from "../catalog.ts";
import { compareText, type GraphNode, isUnder } from "../model.ts";
import type { Reading } from "../reading.ts";
import { isTentative, keyOfThing, thingsKeyed } from "../thing-copies.ts";

const PREFIXED = new RegExp(`^(${THINGS.join("|")}):(.+)$`);
/** These are written with their owner, which a bare name leaves out. */
const OWNED: readonly Thing[] = ["column", "field"];

export function isThingTarget(written: string): boolean {
  return PREFIXED.test(written);
}

/** A job goes by its module too, as `billing.tasks.charge` and `Mail::Digest` do, which a target may leave out. */
function jobsNamed(catalog: Catalog, name: string): string[] {
  const found = [".", "::"].flatMap((separator) => catalog.thingsStarting("topic:", separator + name));
  return [...new Set(found.filter(({ signature }) => signature === JOBS).map(keyOfThing))].sort(compareText);
}

/**
 * One node for each thing that a name may mean, with or without its prefix. Of repositories that each have their own,
 * the working folder's is meant, or else the one that names it most. `places` narrows the choice.
 */
export function thingsNamed(reading: Reading, written: string, places?: readonly string[]): GraphNode[] {
  const { catalog, project } = reading;
  const [, prefix, name = written] = PREFIXED.exec(written) ?? [];
  const keys = THINGS.filter((thing) => thing === (prefix ?? thing)).flatMap((thing) => {
    if (prefix === "topic" && thingsKeyed(catalog, written).length === 0) return jobsNamed(catalog, name);
    if (!OWNED.includes(thing) || name.includes(".")) return thingKey(thing, name);
    const ending = thingKey(thing, `.${name}`).slice(thing.length + 1);
    return distinct(catalog.thingsStarting(`${thing}:`, ending).map(keyOfThing), (key) => key).sort(compareText);
  });
  const holds = (copies: GraphNode[], wanted: readonly string[]) =>
    copies.some(({ file }) => wanted.some((place) => isUnder(place, file.path)));
  const isHome = (copies: GraphNode[]) => Number(project !== undefined && holds(copies, [project]));
  return keys.flatMap((key) => {
    const [copies] = thingsKeyed(catalog, key)
      .filter((thing) => !thing.every(isTentative) && (!places || holds(thing, places)))
      .sort((a, b) => isHome(b) - isHome(a) || b.length - a.length);
    return copies?.[0] ?? [];
  });
}
