// `const Page = lazy(() => import("./Page"))`: a use of `Page` is a use of what that module exports by default.
import { Meaning } from "../../languages/code.ts";
import type { LinkedSymbol } from "../../languages/linking/model.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import type { Term } from "../toolkit/term.ts";

const LOADERS = "lazy|dynamic|loadable|lazyRouteComponent";
const IS_LOADER = new RegExp(`^(${LOADERS})$`);

export const lazyModules = defineFramework({
  appliesTo: { family: "typescript" },
  calls: {
    [LOADERS]: (call, found) => found.edge("references", loadedBy(call)),
    [ANY_NAME](call, found) {
      const made =
        /^[A-Z]/.test(call.name) && call.callee.symbol?.kind === "constant" ? call.callee.origin() : undefined;
      if (made?.isCall && IS_LOADER.test(made.name)) found.edge("calls", loadedBy(made));
    },
  },
});

function loadedBy(call: Term): LinkedSymbol | undefined {
  const { resolver } = call;
  const loader = call.args[0]?.target();
  const loaded = loader ? resolver.operator("await", call.valueOf(loader).values, loader.file) : [];
  const exported = loaded.flatMap((value) =>
    value.kind === "symbol" ? value : (resolver.ownMember(value, "default", Meaning.any) ?? []),
  );
  return exported.find((value) => value.kind === "symbol")?.symbol;
}
