import { defineFramework } from "../framework.ts";
import { addDeclaredRequests, inherited, operationsOf } from "../toolkit/annotations.ts";

export const micronaut = defineFramework({
  appliesTo: { family: "jvm", imports: ["io.micronaut.http"] },
  annotations: {
    "Get|Post|Put|Patch|Delete|Head|Options"(annotation, handler, found) {
      const controller = inherited(handler.owner, /^Controller$/);
      const client = inherited(handler.owner, /^Client$/);
      const operations = operationsOf(annotation, controller).map(({ method, path }) => ({
        method,
        path: path.replace(/\{\?.*/, ""),
      }));
      if (client) addDeclaredRequests(operations, client, found);
      else if (controller) for (const operation of operations) found.route({ ...operation, handler });
    },
  },
});
