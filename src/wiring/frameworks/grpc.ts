import { Op, Use } from "../../languages/code.ts";
import { defineFramework } from "../framework.ts";
import { readApi } from "../toolkit/api-definitions.ts";
import type { CodeFile } from "../toolkit/code-file.ts";
import type { Found } from "../toolkit/found.ts";
import { holder, spelling } from "../toolkit/stub-origins.ts";
import {
  addDescribed,
  addHandlers,
  addHeirs,
  addImplementation,
  addRegistration,
  type Naming,
  servicesNamed,
  stemOf,
  stubName,
} from "../toolkit/stubs.ts";

const BASE =
  /^(?:Unimplemented|Unsafe|I(?=[A-Z][a-z]))?(\w+?)(Servicer|CoroutineImplBase|ImplBase|Base|Server|Handler|Controller|Implementation)$/;
const REGISTERS = /^(?:Register(\w+?)(?:Server|Handler|HandlerServer)|add_(\w+)Servicer_to_server)$/;

const baseNaming: Naming = (name, outer, dotted) => {
  if (/^(Async|Callback)?Service$/.test(name)) return holder(outer);
  // PHP's generators.
  if (/\w(Interface|Stub)$/.test(name) && dotted.includes(".")) return [name.replace(/(Interface|Stub)$/, "")];
  if (outer.endsWith("_server")) return [name];
  const [, stem, ending = ""] = BASE.exec(name) ?? [];
  // Many a hand-written class ends like this.
  const isCommon = /^(Base|Controller|Handler)$/.test(ending) && outer !== stem && !name.endsWith("ServiceController");
  return stem && (!isCommon || /grpc|pb2?\b|proto\b|connect\b/i.test(dotted)) ? [stem] : undefined;
};

export const grpc = defineFramework({
  appliesTo: { files: /\.proto$/, everywhere: true },
  text: readApi,
  calls: {
    "addService|addProtoService": addDescribed,
    "Register\\w+(Server|Handler)|add_\\w+_to_server": (call, found) =>
      addRegistration(call, found, call.args.at(call.name.startsWith("add_") ? 0 : -1), (name) =>
        stemOf(REGISTERS, name),
      ),
  },
  handlers: { "addService|addProtoService": "entries" },
  file(file, found) {
    addHeirs(file, found, baseNaming);
    if (file.source.language.name === "ruby") addSubclasses(file, found);
    if (file.source.language.name === "go") addConstructed(file, found);
  },
});

/** Ruby keeps no bases with a class, since any file may reopen it. */
function addSubclasses(file: CodeFile, found: Found): void {
  for (const base of file.used(Use.extends)) {
    const services = base.name === "Service" ? holder(base.receiver?.name) : [];
    if (services.length === 0) continue;
    const [heir] = file.placeOf(base) ?? [];
    const own = new Set(file.source.facts.definitions.filter(({ parent }) => parent === heir).map(({ key }) => key));
    const methods = file.declarations.filter(({ symbol }) => own.has(symbol.key));
    addHandlers(
      services,
      spelling(base),
      methods.map((method) => [method.name, method]),
      base,
      found,
    );
  }
}

/** Go's `func New() pb.CartServer { return &server{} }`, where nothing else says what `server` implements. */
function addConstructed(file: CodeFile, found: Found): void {
  for (const { symbol, value } of file.declarations) {
    if (symbol.kind !== "function" || !value.name.endsWith("Server")) continue;
    const [origin = ""] = value.values.flatMap((type) => stubName(type, value) ?? []);
    const services = servicesNamed(baseNaming, origin);
    if (!services) continue;
    for (const made of file.calls)
      if (made.expression[0] === Op.construct && file.placeOf(made)?.[0] === symbol.key)
        addImplementation(services, origin, made, found);
  }
}
