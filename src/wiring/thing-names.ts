// A thing is known by its name alone: a variable, a configuration key, a table, a column, a topic, a message's field.
import type { Thing } from "./findings.ts";

const plain = (name: string) => name.toLowerCase().replace(/["'`[\]]/g, "");
const lastSteps = (name: string, count: number) => name.split(".").slice(-count).join(".");
/** `to_code`, `toCode` and `to-code` are one name. */
const anySpelling = (name: string) => name.replace(/(?<=[^._-])[_-]+(?=[^.]*$)/g, "");
/** An ORM may turn `OrderItems.UnitPrice` into `order_items.unit_price` by a setting far from the model. */
const stored = (name: string) => plain(name).replace(/(?<=[^._-])[_-]+/g, "");

/** What all spellings of one thing share. A schema and a package are left out. */
const IDENTITIES: Record<Thing, (name: string) => string> = {
  env: (name) => name,
  config: (name) => plain(name).replaceAll(":", ".").replace(/[_-]/g, ""),
  table: (name) => stored(lastSteps(name, 1)),
  column: (name) => stored(lastSteps(name, 2)),
  topic: (name) => name,
  field: (name) => anySpelling(lastSteps(plain(name), 2)),
};

export const THINGS = Object.keys(IDENTITIES) as Thing[];

export function thingKey(thing: Thing, name: string): string {
  return `${thing}:${IDENTITIES[thing](name)}`;
}

/** How a target writes it. */
export function thingTarget(thing: Thing, name: string): string {
  return thing === "field" ? lastSteps(name, 2) : `${thing}:${name}`;
}

/** The word that code spells: a column without its table, a class without its module. */
export function shortNameOf(thing: Thing, target: string): string {
  const name = thing === "field" ? target : target.slice(thing.length + 1);
  return thing === "table" || thing === "column" || thing === "field" ? lastSteps(name, 1) : name.replace(/.*::/, "");
}
