import { defineFramework } from "../framework.ts";
import { addDeclaredRequests, operationsOf } from "../toolkit/annotations.ts";

export const retrofit = defineFramework({
  appliesTo: { family: "jvm", imports: ["retrofit", "retrofit2"] },
  annotations: {
    "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS"(annotation, _, found) {
      const operations = operationsOf(annotation, undefined).map(({ method, path }) => ({
        method,
        path: path.replace(/\?.*/, ""),
      }));
      if (annotation.parts.length > 0) addDeclaredRequests(operations, undefined, found);
    },
  },
});
