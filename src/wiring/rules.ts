// The frameworks of one language family, and their rules by name.
import { ANY_NAME, type Framework, type Table } from "./framework.ts";
import * as registry from "./registry.ts";

export interface Unit extends Framework {
  name: string;
}

export const UNITS: Unit[] = Object.entries<Framework>(registry)
  .map(([name, framework]) => ({ ...framework, name }))
  .sort((first, second) => (first.name < second.name ? -1 : 1));

export interface Match<Entry> {
  unit: Unit;
  entry: Entry;
  /** Such a rule says nothing about what a call is. */
  takesAnyName: boolean;
}

export const wholeName = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);

/** One table of all frameworks. A name is tried against the keys once, however often it occurs. */
function merged<Entry>(units: Unit[], tableOf: (unit: Unit) => Table<Entry> | undefined) {
  const all = units.flatMap((unit) =>
    Object.entries(tableOf(unit) ?? {}).map(([key, entry]) => ({
      unit,
      entry,
      takesAnyName: key === ANY_NAME,
      pattern: wholeName(key),
    })),
  );
  const known = new Map<string, Match<Entry>[]>();
  return (name: string): Match<Entry>[] => {
    let matches = known.get(name);
    if (!matches) {
      matches = all.filter(({ pattern }) => pattern.test(name));
      known.set(name, matches);
    }
    return matches;
  };
}

function rulesFor(family: string) {
  const units = UNITS.filter(({ appliesTo }) => [appliesTo.family ?? family].flat().includes(family));
  return {
    units,
    calls: merged(units, ({ calls }) => calls),
    members: merged(units, ({ members }) => members),
    annotations: merged(units, ({ annotations }) => annotations),
    classes: merged(units, ({ classes }) => classes),
    handlers: merged(units, ({ handlers }) => handlers),
    telltales: merged(units, ({ appliesTo }) => appliesTo.calls),
    blocks: merged(units, ({ blocks }) => (blocks ? { [blocks]: true } : undefined)),
    routers: units.flatMap(({ routers }) => routers ?? []),
  };
}

export type Rules = ReturnType<typeof rulesFor>;
const byFamily = new Map<string, Rules>();

export function rulesOf(family: string): Rules {
  const rules = byFamily.get(family) ?? rulesFor(family);
  byFamily.set(family, rules);
  return rules;
}

/** Whether one of `names` is wanted, or lies below one that is. */
export function hasAny(names: readonly string[], wanted: readonly (string | RegExp)[] = []): boolean {
  const fits = (name: string, one: string | RegExp) =>
    typeof one === "string" ? name.startsWith(one) && !/[\w-]/.test(name[one.length] ?? "") : one.test(name);
  return wanted.some((one) => names.some((name) => fits(name, one)));
}

export const appliesEverywhere = ({ appliesTo: { imports, dependencies, files, calls, everywhere } }: Unit): boolean =>
  everywhere ?? !(imports || dependencies || files || calls);
