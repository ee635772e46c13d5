import { defineFramework } from "../framework.ts";
import { inherited, operationsOf } from "../toolkit/annotations.ts";
import { addHandlers } from "../toolkit/stubs.ts";
import { textOf } from "../toolkit/text.ts";

export const nest = defineFramework({
  appliesTo: { family: "typescript" },
  calls: { setGlobalPrefix: (call, found) => found.add({ kind: "globalPrefix", prefix: textOf(call.args[0]) }) },
  annotations: {
    "Get|Post|Put|Patch|Delete|Head|Options|All|Sse"(annotation, handler, found) {
      const controller = inherited(handler.owner, /^Controller$/);
      for (const operation of controller ? operationsOf(annotation, controller) : [])
        found.route({ ...operation, handler, takesGlobalPrefix: true });
    },
    "GrpcMethod|GrpcStreamMethod|GrpcStreamCall"(annotation, handler, found) {
      const [service = handler.owner?.name ?? "", method = handler.name] = annotation.args.map(textOf);
      addHandlers([service], "", [[method, handler]], annotation, found);
    },
  },
});
