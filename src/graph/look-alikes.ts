// No rule knows every library that fills a class from a row or from settings. Such a class shows itself by its names.
import { pluralize, singularize } from "inflection";
import { groupBy } from "../base/collections.ts";
import { partsOf } from "../base/words.ts";
import { shortNameOf } from "../wiring/thing-names.ts";
import type { Catalog } from "./catalog.ts";
import type { GraphNode } from "./model.ts";
import { copiesOfThing, isTentative, keyOfThing } from "./thing-copies.ts";

const MOST_NAMESAKES = 400;
const FEWEST_COLUMNS = 3;
const MODEL_ENDINGS = ["", "entity", "model", "record", "row", "do", "po"];
const HOLDS_SETTINGS = /(config(uration)?|cfg|settings?|options|properties|env)(\.|$)/i;
const HOLDS_ALL_SETTINGS = /^(app(lication)?|base|server|default|dev\w*|prod\w*)?(config(uration)?|cfg|settings|env)$/i;

const plain = (name: string) => name.replace(/[\W_]/g, "").toLowerCase();
const ownerName = ({ qualifiedName }: GraphNode) => qualifiedName.slice(0, Math.max(0, qualifiedName.lastIndexOf(".")));

export const tableKeyOf = (thing: GraphNode): string => keyOfThing(thing).replace(/^column(:.*)\..*/, "table$1");

/** The project's own definitions whose names start with these words, in any case, in the repositories of a thing. */
function definitionsLike(catalog: Catalog, thing: GraphNode, words: readonly string[]): GraphNode[] {
  const repos = new Set(copiesOfThing(catalog, thing).map(({ file }) => file.repoId));
  return [...new Set([words.join(""), words.join("_")])]
    .flatMap((name) => catalog.symbolsStarting(name, MOST_NAMESAKES))
    .filter(({ file }) => file.role === "own" && repos.has(file.repoId));
}

const fieldsOf = (catalog: Catalog, type: GraphNode) =>
  catalog.withMembers(type).filter(({ kind, parent }) => kind === "field" && parent === type.id);

/** The classes that are named for a table, or for a column's, and most of whose fields are its columns. */
export function modelsByLook(catalog: Catalog, thing: GraphNode): GraphNode[] {
  const table =
    thing.qualifiedName
      .replace(/^\w+:/, "")
      .split(".")
      .at(thing.kind === "column" ? -2 : -1) ?? "";
  const names = [singularize(table), pluralize(table)].map(plain);
  const wanted = new Set(names.flatMap((name) => MODEL_ENDINGS.map((ending) => name + ending)));
  const prefix = `${tableKeyOf(thing).replace("table", "column")}.`;
  const columns = catalog.thingsStarting(prefix).filter((column) => !isTentative(column));
  const columnNames = new Set(columns.map((column) => plain(keyOfThing(column).slice(prefix.length))));
  const found = new Map(names.flatMap((name) => definitionsLike(catalog, thing, [name])).map((one) => [one.id, one]));
  return [...found.values()].filter((type) => {
    const fields = wanted.has(plain(type.name)) && /^(class|struct)$/.test(type.kind) ? fieldsOf(catalog, type) : [];
    const shared = fields.filter(({ name }) => columnNames.has(plain(name))).length;
    return shared >= FEWEST_COLUMNS && 2 * shared > fields.length;
  });
}

/** The fields that stand for a column or a setting by their looks. Of rivals in one language, none is certain. */
export function fieldsByLook(catalog: Catalog, thing: GraphNode): { field: GraphNode; possible: boolean }[] {
  const { kind, qualifiedName } = thing;
  if (kind === "env" || kind === "config")
    return settingFields(catalog, thing, shortNameOf(kind, qualifiedName)).map((field) => ({ field, possible: false }));
  if (kind !== "column") return [];
  const name = plain(shortNameOf(kind, qualifiedName));
  const models = groupBy(modelsByLook(catalog, thing), ({ file }) => file.language);
  return [...models.values()].flatMap((rivals) =>
    rivals
      .flatMap((model) => fieldsOf(catalog, model))
      .filter((field) => plain(field.name) === name)
      .map((field) => ({ field, possible: rivals.length > 1 })),
  );
}

/** `redis.host` and `REDIS_HOST` are `Config.RedisHost`, or `RedisConfig.host`. */
function settingFields(catalog: Catalog, thing: GraphNode, name: string): GraphNode[] {
  const words = name.split(/\W+/).flatMap(partsOf);
  return (words.length > 1 ? words : []).flatMap((_, at) => {
    const tail = words.slice(at);
    const head = words.slice(0, at).join("");
    return definitionsLike(catalog, thing, tail).filter((field) => {
      const owner = ownerName(field);
      if (field.kind !== "field" || plain(field.name) !== tail.join("") || !HOLDS_SETTINGS.test(owner)) return false;
      // A type of a page's script describes a reply.
      if (/^(interface|type)$/.test(catalog.node(field.parent)?.kind ?? "")) return false;
      return head ? plain(owner.replace(HOLDS_SETTINGS, "")) === head : HOLDS_ALL_SETTINGS.test(owner);
    });
  });
}
