// tRPC's procedures, each an operation such as `trpc.post.list`.
import { ANY_NAME, defineFramework } from "../framework.ts";
import type { Found } from "../toolkit/found.ts";
import { heldBy, madeBy, routerOf } from "../toolkit/routers.ts";
import type { Term } from "../toolkit/term.ts";

const PROCEDURES = "query|mutation|subscription";
const ROUTERS = "router|createTRPCRouter|createRouter";
const USES =
  "use(Suspense)?(Infinite)?Query|useMutation|useSubscription|(infiniteQuery|query|mutation|subscription)(Options|Filter|Key)|query|mutate|subscribe|fetch|prefetch|invalidate|[gs]etData";
const IS_USE = new RegExp(`^(${USES})$`);
const CLIENT = /^(trpc\w*|api|client|caller|utils|use(Utils|Context|TRPC)|create\w*(TRPC\w*|Caller))$/i;

export const trpc = defineFramework({
  appliesTo: { family: "typescript", imports: ["@trpc"], dependencies: [/^@trpc\//] },
  calls: {
    [ROUTERS](call, found) {
      if (call.args[0] && !call.frame) addEntries(call.args[0], madeBy(call), "", found);
    },
    mergeRouters(call, found) {
      for (const inner of call.args) found.mount(routerOf(inner), madeBy(call), "");
    },
    [USES]: (call, found) => addUse(call.receiver, found),
    // On the server, a procedure is called as it is.
    [ANY_NAME](call, found) {
      if (call.receiver?.receiver && !IS_USE.test(call.name) && call.callees.every(({ kind }) => kind === "outside"))
        addUse(call.callee, found);
    },
  },
  handlers: { [PROCEDURES]: ({ argumentCount }) => argumentCount === 1 },
  file(file, found) {
    for (const { symbol, value } of file.declarations) {
      const isRouter = value.isCall && new RegExp(`^(${ROUTERS}|mergeRouters)$`).test(value.name);
      if (isRouter) found.add({ kind: "same", routers: [heldBy(symbol), madeBy(value)] });
    }
  },
});

function addEntries(object: Term, router: string, prefix: string, found: Found): void {
  for (const [name, value] of object.entries) {
    const made = value.origin();
    const path = `${prefix}/${name}`;
    if (made.isCall && new RegExp(`^(${PROCEDURES})$`).test(made.name)) {
      const handler = value.symbol ?? made.args[0];
      found.at(made).route({ method: "trpc", path, router, handler, isProcedure: true });
    } else if (made.isCall) found.mount(routerOf(value), router, path);
    else if (prefix.split("/").length < 6) addEntries(value, router, path, found);
  }
}

function addUse(procedure: Term | undefined, found: Found): void {
  const names: string[] = [];
  let link = procedure;
  for (; link?.receiver && !link.isCall && !CLIENT.test(link.name); link = link.receiver) names.unshift(link.name);
  // `auth.api.signOut()` is another library's.
  const isOwned = link?.name === "api" && link.receiver?.name;
  if (link && names.length > 0 && CLIENT.test(link.name) && !isOwned) found.link(["trpc", ...names].join("."));
}
