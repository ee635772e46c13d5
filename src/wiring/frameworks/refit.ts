import { defineFramework } from "../framework.ts";
import { addDeclaredRequests, operationsOf } from "../toolkit/annotations.ts";

export const refit = defineFramework({
  appliesTo: { family: "csharp", imports: ["Refit", "RestEase"], dependencies: ["refit", "restease"] },
  annotations: {
    "Get|Post|Put|Patch|Delete|Head|Options": (annotation, _, found) =>
      addDeclaredRequests(operationsOf(annotation, undefined), undefined, found),
  },
});
