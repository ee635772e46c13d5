import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { inherited, operationsOf } from "../toolkit/annotations.ts";
import { addHandlers } from "../toolkit/stubs.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";

/** `VERSION_NEUTRAL` has no text, and adds nothing to the path. */
const versionsIn = (written: Term | undefined) =>
  written?.items.map((one) => (textOf(one) === HOLE ? "" : `v${textOf(one)}`));

export const nest = defineFramework({
  appliesTo: { family: "typescript" },
  calls: {
    setGlobalPrefix(call, found) {
      const except = call.option("exclude")?.items.map((one) => textOf(one.entry("path") ?? one));
      found.add({ kind: "globalPrefix", prefix: textOf(call.args[0]), except });
    },
    enableVersioning(call, found) {
      if ((call.option("type")?.name ?? "URI") === "URI" && !call.option("prefix"))
        found.add({ kind: "globalPrefix", versions: versionsIn(call.option("defaultVersion")) ?? [""] });
    },
  },
  annotations: {
    "Get|Post|Put|Patch|Delete|Head|Options|All|Sse"(annotation, handler, found) {
      const controller = inherited(handler.owner, /^Controller$/);
      const versions = versionsIn(handler.annotation(/^Version$/)?.args[0] ?? controller?.option("version"));
      for (const operation of controller ? operationsOf(annotation, controller) : [])
        found.route({ ...operation, handler, takesGlobalPrefix: true, versions });
    },
    "GrpcMethod|GrpcStreamMethod|GrpcStreamCall"(annotation, handler, found) {
      const [service = handler.owner?.name ?? "", method = handler.name] = annotation.args.map(textOf);
      addHandlers([service], "", [[method, handler]], annotation, found);
    },
  },
});
