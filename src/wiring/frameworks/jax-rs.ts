// JAX-RS resources, and MicroProfile's clients.
import { defineFramework } from "../framework.ts";
import {
  addDeclaredRequests,
  annotatedInInterfaces,
  inherited,
  operationsOf,
  pathsOf,
} from "../toolkit/annotations.ts";
import type { Declaration } from "../toolkit/declaration.ts";

const VERBS = "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS";
const VERB = new RegExp(`^(${VERBS})$`);
const PATH = /^Path$/;

/** Retrofit has the same verbs, with the path inside. */
const operationsIn = (method: Declaration, type: Declaration | undefined) =>
  method.annotations
    .filter(({ name, parts }) => VERB.test(name) && parts.length === 0)
    .flatMap((verb) => operationsOf(verb, inherited(type, PATH), pathsOf(method.annotation(PATH))));

export const jaxRs = defineFramework({
  appliesTo: { family: "jvm" },
  annotations: {
    [VERBS](_, handler, found) {
      const { owner } = handler;
      const operations = operationsIn(handler, owner);
      if (inherited(owner, /^RegisterRestClient$/)) addDeclaredRequests(operations, undefined, found);
      else if (owner?.symbol.kind !== "interface")
        for (const operation of operations) found.route({ ...operation, handler });
    },
    "Path|Component|Service|\\w+Scoped"(_, type, found) {
      for (const [handler, declared] of annotatedInInterfaces(type, VERB))
        for (const operation of operationsIn(declared, type)) found.at(handler).route({ ...operation, handler });
    },
  },
});
