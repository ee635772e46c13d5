// Spring's controllers, and the interfaces that Feign and Spring implement as clients.
import { defineFramework } from "../framework.ts";
import { addDeclaredRequests, annotatedInInterfaces, inherited, operationsOf } from "../toolkit/annotations.ts";

const MAPPINGS = "(Get|Post|Put|Patch|Delete|Request)Mapping";
const MAPPING = new RegExp(`^${MAPPINGS}$`);

export const spring = defineFramework({
  appliesTo: { family: "jvm" },
  annotations: {
    [MAPPINGS](annotation, handler, found) {
      const { owner, symbol } = handler;
      if (symbol.body !== undefined) return;
      const operations = operationsOf(annotation, inherited(owner, MAPPING));
      const client = inherited(owner, /^FeignClient$/);
      if (client) addDeclaredRequests(operations, client, found);
      else if (owner?.symbol.kind !== "interface")
        for (const operation of operations) found.route({ ...operation, handler });
    },
    "(Get|Post|Put|Patch|Delete)Exchange": (annotation, { owner }, found) =>
      addDeclaredRequests(operationsOf(annotation, inherited(owner, /^HttpExchange$/)), undefined, found),
    "RestController|Controller|Component|Service"(_, type, found) {
      // It is then the fallback of a client.
      if (inherited(type, /^FeignClient$/)) return;
      for (const [handler, declared] of annotatedInInterfaces(type, MAPPING)) {
        const annotation = declared.annotation(MAPPING);
        for (const operation of annotation ? operationsOf(annotation, inherited(type, MAPPING)) : [])
          found.at(handler).route({ ...operation, handler });
      }
    },
  },
});
