import { defineFramework } from "../framework.ts";
import { addDeclaredRequests, operationsOf } from "../toolkit/annotations.ts";

export const retrofit = defineFramework({
  appliesTo: { family: "jvm", imports: ["retrofit", "retrofit2"] },
  annotations: {
    "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS"(annotation, _, found) {
      if (annotation.parts.length > 0) addDeclaredRequests(operationsOf(annotation, undefined), undefined, found);
    },
  },
});
