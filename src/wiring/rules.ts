// The frameworks of one language family, or of one file, and their rules by name.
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

const PLAIN_WORDS = /^[\w|]+$/;
const matchers = new Map<string, (name: string) => boolean>();

/** Most keys only list names, which need no regular expression to be compiled. */
function matcherOf(key: string): (name: string) => boolean {
  let matcher = matchers.get(key);
  if (!matcher) {
    const form = PLAIN_WORDS.test(key) ? new Set(key.split("|")) : new RegExp(`^(?:${key})$`);
    matcher = form instanceof Set ? (name) => form.has(name) : (name) => form.test(name);
    matchers.set(key, matcher);
  }
  return matcher;
}

/** One table of these frameworks. A name is tried against the keys once, however often it occurs. */
function merged<Entry>(units: Unit[], tableOf: (unit: Unit) => Table<Entry> | undefined) {
  let all: (Match<Entry> & { fits(name: string): boolean })[] | undefined;
  const known = new Map<string, Match<Entry>[]>();
  return (name: string): Match<Entry>[] => {
    let matches = known.get(name);
    if (!matches) {
      all ??= units.flatMap((unit) =>
        Object.entries(tableOf(unit) ?? {}).map(([key, entry]) => ({
          unit,
          entry,
          takesAnyName: key === ANY_NAME,
          fits: matcherOf(key),
        })),
      );
      matches = all.filter(({ fits }) => fits(name));
      known.set(name, matches);
    }
    return matches;
  };
}

function tablesOf(units: Unit[]) {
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

export type Rules = ReturnType<typeof tablesOf>;
const byUnits = new Map<string, Rules>();
const byFamily = new Map<string, Rules>();

export function rulesAmong(units: Unit[]): Rules {
  const names = units.map(({ name }) => name).join();
  const rules = byUnits.get(names) ?? tablesOf(units);
  byUnits.set(names, rules);
  return rules;
}

export function rulesOf(family: string): Rules {
  const rules =
    byFamily.get(family) ??
    tablesOf(UNITS.filter(({ appliesTo }) => [appliesTo.family ?? family].flat().includes(family)));
  byFamily.set(family, rules);
  return rules;
}

/** Whether one of `names` is wanted, or lies below one that is. */
export function hasAny(names: readonly string[], wanted?: readonly (string | RegExp)[]): boolean {
  for (const one of wanted ?? []) {
    for (const name of names) {
      if (typeof one === "string" ? name.startsWith(one) && !/[\w-]/.test(name[one.length] ?? "") : one.test(name))
        return true;
    }
  }
  return false;
}

export const appliesEverywhere = ({ appliesTo: { imports, dependencies, files, calls, everywhere } }: Unit): boolean =>
  everywhere ?? !(imports || dependencies || files || calls);
