// Symfony's routes, in attributes, comments and YAML; links to them; and the methods that it calls.

import { posix } from "node:path";
import { isJsonObject } from "../../base/json.ts";
import { lineFinder } from "../../idl/lines.ts";
import { folderOf } from "../../languages/linking/project.ts";
import { isClass } from "../../languages/linking/values.ts";
import { ANY_METHOD, HOLE, type Route } from "../findings.ts";
import { defineFramework, type Framework } from "../framework.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import { calledAs } from "../toolkit/entries.ts";
import type { Found, TextFound } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";

type TextRule = NonNullable<Framework["text"]>;

interface Written {
  path: string;
  name: string;
  methods: string[];
}

/** A folder of controllers is a router under the folder above it, so that an import of a folder can give it a prefix. */
function addRoutes(
  file: string,
  own: Written,
  outer: Written | undefined,
  found: TextFound,
  handler?: Route["handler"],
): void {
  const path = `${outer?.path ?? ""}${own.path}`.replace(/\{!?(\w+)(<[^>]*>)?(\?[^}]*)?\}/g, "{$1}");
  const name = own.name ? `${outer?.name ?? ""}${own.name}` : undefined;
  const methods = [own, outer].find((one) => one?.methods.length)?.methods ?? [ANY_METHOD];
  const router = handler && folderOf(file);
  for (const method of methods)
    found.add({ kind: "route", method: method.toUpperCase(), path, name, router, handler, line: found.line });
  for (let folder = router ?? ""; folderOf(folder); folder = folderOf(folder))
    found.mount(folder, folderOf(folder), "", { isFallback: true });
}

function writtenIn(attribute: Term): Written {
  const path = attribute.option("path") ?? attribute.args[0];
  const methods = attribute
    .option("methods")
    ?.items.map((item) => (textOf(item) === HOLE ? item.name.replace("METHOD_", "") : textOf(item)));
  // Of a path for each language, the first stands for all.
  return {
    path: textOf(path?.entries[0]?.[1] ?? path ?? ""),
    name: textOf(attribute.option("name") ?? attribute.args[1] ?? ""),
    methods: methods ?? [],
  };
}

function routeAttribute(attribute: Term, on: Declaration, found: Found): void {
  const isOnClass = isClass(on.symbol);
  const method = isOnClass ? on.methods.get("__invoke") : on;
  if (!method || (isOnClass && method.annotation(/^Route$/))) return;
  const outer = isOnClass ? undefined : on.owner?.annotation(/^Route$/);
  const { file, key } = method.symbol;
  addRoutes(file.path, writtenIn(attribute), outer && writtenIn(outer), found, { path: file.path, key });
}

/** `@Route("/posts", name="posts", methods={"GET"})` above a class or a method. */
const routeComments: TextRule = ({ path, text, facts }, found) => {
  const lineAt = lineFinder(text);
  const prefixes = new Map<number, Written>();
  for (const { 1: given = "", index } of text.matchAll(/^[\s/]*\*+\s*@Route\(((?:"[^"]*"|[^")])*)\)/gm)) {
    const line = lineAt(index + 1);
    const definition = facts.definitions.find((one) => one.firstLine <= line + 1 && line < one.line);
    const methods = given.match(/methods\s*=\s*(\{[^}]*\}|"\w+")/)?.[1]?.match(/\w+/g) ?? [];
    const own = {
      path: given.match(/(?:^[\s*]*|path\s*=\s*)"([^"]*)"/)?.[1] ?? "",
      name: given.match(/name\s*=\s*"([^"]*)"/)?.[1] ?? "",
      methods,
    };
    if (definition?.kind === "class") prefixes.set(definition.key, own);
    else if (definition)
      addRoutes(path, own, prefixes.get(definition.parent), found.at(definition.line), { path, key: definition.key });
  }
};

const routeFile: TextRule = async ({ path, text }, found) => {
  const { yamlNodes } = await import("../../base/yaml.ts");
  const lineAt = lineFinder(text);
  for (const { key, value } of yamlNodes(text)[0]?.children ?? []) {
    if (!key || !isJsonObject(value)) continue;
    const here = found.at(lineAt(key.start));
    const resource = isJsonObject(value.resource) ? value.resource.path : value.resource;
    if (typeof resource === "string" && typeof value.prefix === "string") {
      const own =
        resource === "routing.controllers"
          ? path.replace(/\/config\/routes.*/, "/src")
          : posix.join(folderOf(path), resource);
      here.mount(own.replace(/\/+$/, ""), "", value.prefix);
    }
    const methods = [value.methods ?? []].flat().flatMap((one) => String(one).split("|"));
    if (typeof value.path === "string")
      addRoutes(path, { path: value.path, name: String(key.value), methods }, undefined, here);
  }
};

/** The names of methods in `["onSave", 10]`, or in a list of such. */
const namesIn = (term: Term, depth = 2): string[] =>
  term.items.flatMap((item) => (item.items.length > 1 && depth > 0 ? namesIn(item, depth - 1) : textOf(item)));

export const symfony = defineFramework({
  appliesTo: {
    family: "php",
    imports: ["Symfony", "Doctrine"],
    files: /Controller\.php$|\/config\/routes(\/[^/]+)?\.ya?ml$/,
  },
  annotations: {
    Route: routeAttribute,
    "As(EventListener|MessageHandler|CronTask|PeriodicTask|Command|TwigFilter|TwigFunction)": (
      attribute,
      on,
      found,
    ) => {
      const method = isClass(on.symbol) ? on.methods.get(textOf(attribute.option("method") ?? "__invoke")) : on;
      found.entry(method, `#[${attribute.name}]`);
    },
    "(Pre|Post)(Persist|Update|Remove|Load|Flush)": (attribute, on, found) => found.entry(on, `#[${attribute.name}]`),
  },
  classes: {
    EventSubscriberInterface({ methods }, found) {
      const listing = methods.get("getSubscribedEvents");
      for (const entry of listing?.value.parts ?? []) {
        for (const name of namesIn(entry.parts.at(-1) ?? entry)) {
          found.entry(methods.get(name), "event subscriber");
          found.at(listing).edge("references", methods.get(name));
        }
      }
    },
    Command: calledAs("console command", "execute|configure|initialize|interact"),
    "Voter|VoterInterface": calledAs("voter", "supports|vote|voteOnAttribute"),
    "AbstractType|AbstractTypeExtension": calledAs(
      "form type",
      "build(Form|View)|configureOptions|getParent|getBlockPrefix",
    ),
    ConstraintValidator: calledAs("validator", "validate"),
    MessageHandlerInterface: calledAs("message handler", "__invoke"),
    AbstractMigration: calledAs("migration", "up|down|(pre|post)(Up|Down)"),
    Fixture: calledAs("fixture", "load"),
  },
  calls: { "generateUrl|redirectToRoute": (call, found) => found.link(call.args[0]) },
  text: (file, found) => (file.path.endsWith(".php") ? routeComments : routeFile)(file, found),
});
