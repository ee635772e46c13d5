// Calls of generated clients, which gRPC, Connect, Twirp, Thrift and OpenAPI's generators all name after their service.
import { familyOf } from "../../languages/traits.ts";
import { ANY_SERVICE } from "../findings.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import type { Found } from "../toolkit/found.ts";
import {
  clientBehind,
  holdsStubs,
  MAY_NAME_CLIENT,
  NAMED_LIKE_A_CLIENT,
  servicesOfClient,
} from "../toolkit/stub-origins.ts";
import { stubName, withImports } from "../toolkit/stubs.ts";
import type { Term } from "../toolkit/term.ts";

/** Other ways to call a method of a stub. */
const CALL_STYLES = new Set(["future", "with_call", "bind"]);
const IMPORTS_STUBS = /grpc|_pb2?\b|proto|thrift|ttypes/i;

export const rpcClients = defineFramework({ appliesTo: {}, calls: { [ANY_NAME]: addStubCall } });

function addStubCall(call: Term, found: Found): void {
  const { file, callees } = call;
  if (holdsStubs(call.resolver, file)) return;
  const add = (services: string[], method: string, origin: string) =>
    found.add({
      kind: "stubCall",
      services,
      method,
      origin: withImports(origin, file),
      from: found.from,
      line: found.line,
    });
  for (const callee of callees) {
    const whole = stubName(callee, call);
    if (!whole || !MAY_NAME_CLIENT.test(whole)) continue;
    const names = whole.split(".");
    if (CALL_STYLES.has(call.name)) names.pop();
    const method = names.pop() ?? "";
    const services = servicesOfClient(names.join("."), callee.kind === "symbol");
    if (!services) continue;
    add(services, method, whole);
    return;
  }
  const receiver = callees.every((callee) => callee.kind === "outside" && callee.vague) ? call.receiver : undefined;
  if (!receiver?.id) return;
  const isNamedSo = NAMED_LIKE_A_CLIENT.test(receiver.name);
  // Python's absent modules keep their names, so only a client that was passed in is left to find.
  if (familyOf(file.language) === "python" && !isNamedSo) return;
  const client = clientBehind(receiver);
  if (client) add(client[0], call.name, client[1]);
  else if (isNamedSo && IMPORTS_STUBS.test(withImports("", file))) add([ANY_SERVICE], call.name, "");
}
