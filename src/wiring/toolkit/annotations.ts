// Routes that are written on their handlers.
import { ANY_METHOD, HOLE } from "../findings.ts";
import type { Declaration } from "./declaration.ts";
import type { Found } from "./found.ts";
import type { Term } from "./term.ts";
import { learnFilled, methodNamed, methodsOf, textOf } from "./text.ts";

export function pathsOf(annotation: Term | undefined): string[] {
  const written = annotation?.option("value", "path", "url", "template", "rule") ?? annotation?.args[0];
  return written && written.entries.length === 0 ? written.items.map(textOf) : [""];
}

/** The annotation of a class, or of its nearest base that has one. */
export function inherited(type: Declaration | undefined, name: RegExp): Term | undefined {
  return type?.lineage.map((ancestor) => ancestor.annotation(name)).find(Boolean);
}

/** Each method and path that an annotation gives, under the paths of the class's. */
export function operationsOf(
  annotation: Term,
  onClass: Term | undefined,
  paths = pathsOf(annotation),
): { method: string; path: string }[] {
  const named = methodNamed(annotation.name);
  const methods = named ? [named] : methodsOf(annotation.option("method"));
  return pathsOf(onClass).flatMap((prefix) =>
    paths.flatMap((own) =>
      (methods.length > 0 ? methods : [ANY_METHOD]).map((method) => ({ method, path: `${prefix}/${own}` })),
    ),
  );
}

/** The requests of a method that a library implements. `client` is the annotation that may name the service. */
export function addDeclaredRequests(
  operations: { method: string; path: string }[],
  client: Term | undefined,
  found: Found,
): void {
  const host = textOf(client?.option("name", "value", "id") ?? client?.args[0]);
  const base = client?.option("path");
  const [{ text: url = HOLE, settings: [baseFrom] = [] } = {}] = learnFilled(client?.option("url"));
  const address =
    /^[\w-]+$/.test(host) && !/^\w+:\/\/(?!localhost)/.test(url)
      ? url.replace(/^(\w+:\/\/)?[^/]*/, `http://${host}`)
      : url || HOLE;
  for (const { method, path } of operations)
    found.request({
      method: method === ANY_METHOD ? "GET" : method,
      baseFrom,
      url: `${address}/${base ? textOf(base) : ""}/${path.replace(/\?.*/, "")}`,
    });
}

/** The methods of a class that have no annotation of this name, each with the interface's method that has. */
export function annotatedInInterfaces(
  type: Declaration,
  name: RegExp,
): [handler: Declaration, declared: Declaration][] {
  const interfaces = type.lineage.slice(1).filter(({ symbol }) => symbol.kind === "interface");
  const own = interfaces.length > 0 ? type.methods : undefined;
  return interfaces.flatMap(({ methods }) =>
    [...methods].flatMap(([member, declared]): [Declaration, Declaration][] => {
      const handler = own?.get(member);
      const isServed =
        handler?.symbol.file === type.symbol.file && declared.annotation(name) && !handler.annotation(name);
      return isServed ? [[handler, declared]] : [];
    }),
  );
}
