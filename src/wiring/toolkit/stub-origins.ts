// What tells of a stub when its types do not: where a file came from, and how a client was made.
import { isGenerated } from "../../base/file-roles.ts";
import { type ExpressionId, Op } from "../../languages/code.ts";
import type { Resolver, SourceFile } from "../../languages/linking/model.ts";
import { isFunction } from "../../languages/linking/values.ts";
import { calledName } from "./calls.ts";
import { MOST_STEPS, type Term } from "./term.ts";
import { textOf } from "./text.ts";

export type Client = [services: string[], origin: string];

export const NAMED_LIKE_A_CLIENT = /(stub|client)$/i;
const HOLDS_ITS_ARGUMENT = /^(Result|Option|Box|Arc|Mutex|Promise|Lazy)$/;
const MAKES_CLIENT = /^(create(Promise|Callback|Http|WS)?Client|getService)$/;

/** Calls that give a client, or the same client again. */
const KEEPS_CLIENT =
  /^(with[A-Z_]\w*|connect\w*|new|clone|unwrap|expect|map_err|lock|as_mut|as_ref|Value|prototype|default|(send|accept)_compressed|max_\w+_size)$/;
const CLIENT = /^(?:[Nn]ew(?=[A-Z])|[IT](?=[A-Z][a-z]))?(\w*?)(Client|Stub)(?:Impl|WithResponses|Interface)?$/;
const CLIENT_STYLE = /(Async|Sync|BlockingV2|Blocking|Future|Coroutine|Promise|Web|JSON|Protobuf)$/;
const OPENAPI_CLIENT = /^[A-Z]\w*[a-z\d](Api|API|ApiService|APIService)$|WithResponses$/;
/** A quick test that spares most calls the rest. */
export const MAY_NAME_CLIENT = /Client|Stub|Api|API|[Gg]rpc/;

/** The service that an outer class such as `CartGrpc` is named after. */
export const holder = (name = ""): string[] => (/^[A-Z]/.test(name) ? [name.replace(/Grpc(Kt)?$/, "")] : []);

/**
 * The services that a client of this dotted name may be for: an empty list for one of OpenAPI, and undefined for no
 * client. `isCertain` says that the type is known to be generated.
 */
export function servicesOfClient(dotted: string, isCertain = false): string[] | undefined {
  const names = dotted.split(".");
  while (KEEPS_CLIENT.test(names.at(-1) ?? "")) names.pop();
  const last = names.at(-1) ?? "";
  if (OPENAPI_CLIENT.test(last)) return [];
  const [, stem] = CLIENT.exec(last) ?? [];
  // A loader of .proto files names each client like its service.
  if (stem === undefined) return /grpc/i.test(dotted) && /^[A-Z]/.test(last) ? [last] : undefined;
  if (/^[a-z]/.test(stem)) return undefined;
  const plain = stem.replace(CLIENT_STYLE, "");
  const services = plain ? [...new Set([stem, plain])] : holder(names.at(-2));
  return services.length > 0 || isCertain ? services : undefined;
}

/** The same for the description of a service that a script passes around, such as `GreeterService`. */
export function servicesOfDescription(name: string): string[] {
  return [...new Set([name, name.replace(/(Service|Definition|Client)$/, "")])].filter(Boolean);
}

const byPath = new WeakMap<SourceFile, boolean>();

export function holdsStubs({ project }: Resolver, file: SourceFile): boolean {
  // Stubs often lie in a folder `gen`, which elsewhere is too common a name to tell.
  if (!byPath.has(file))
    byPath.set(file, file.path.includes("/gen/") || isGenerated(file.path.replace(/^[^/]*\//, "")));
  return byPath.get(file) || project.isGenerated(file);
}

/** A name with its dots and the module that it was imported from. */
export function spelling(term: Term, steps = MOST_STEPS): string {
  const { expression, file, receiver, name } = term;
  if (expression[0] === Op.module) return expression[1];
  if (steps === 0) return name;
  if (expression[0] === Op.instance) return spelling(term.at(expression[1]), steps - 1);
  if (receiver) return `${spelling(receiver, steps - 1)}.${name}`;
  const [bound] = (expression[0] === Op.name && term.resolver.project.bound(file.scope(expression[2]), name)) || [];
  return bound && term.at(bound).receiver ? spelling(term.at(bound), steps - 1) : name;
}

/** The services of a client that has no known type, by the way that it was made. */
export function clientBehind(receiver: Term): Client | undefined {
  let term: Term | undefined = receiver;
  for (let step = 0; term && step < MOST_STEPS; step++) {
    const isInstance = term.expression[0] === Op.instance;
    if (isInstance && HOLDS_ITS_ARGUMENT.test(term.name)) return heldClient(term);
    const made = isInstance || term.isCall ? madeClient(term) : undefined;
    if (made) return made;
    term = stepBack(term, receiver);
  }
  return undefined;
}

/** Where a value comes from, one step nearer to where it was made. */
function stepBack(term: Term, start: Term): Term | undefined {
  const { expression } = term;
  if (expression[0] === Op.union) return term.at(expression.at(-1));
  if (term.isCall || expression[0] === Op.instance) {
    const callee = term.callee.symbol;
    if (callee) return isFunction(callee) ? term.valueOf(callee) : undefined;
    return KEEPS_CLIENT.test(term.name) ? term.receiver : undefined;
  }
  if (expression[0] !== Op.parameter) return term.earlier;
  // Another file's calls are not among the lookups that keep an index up to date.
  return term.file === start.file && NAMED_LIKE_A_CLIENT.test(term.name) ? firstArgument(term) : undefined;
}

/** The client that a wrapper's type names as its argument. */
function heldClient(wrapper: Term): Client | undefined {
  const type = wrapper.at(wrapper.expression[1] as ExpressionId);
  if (type.expression[0] !== Op.index) return undefined;
  const held = type.at(type.expression[2]);
  const services = held.symbol ? undefined : servicesOfClient(spelling(held));
  return services && [services, spelling(held)];
}

function madeClient(term: Term): Client | undefined {
  const { name, args } = term;
  const [first] = args;
  if (MAKES_CLIENT.test(name) && first) {
    const described = first.name === "Client" ? first.receiver : first;
    const service = name === "getService" && /^\w+$/.test(textOf(first)) ? textOf(first) : (described?.name ?? "");
    return /^[A-Z]/.test(service) ? [servicesOfDescription(service), spelling(first)] : undefined;
  }
  if (name === "promisify" || name === "promisifyAll") return first && clientBehind(first);
  if (term.expression[0] === Op.construct && args[1] && /cred/i.test(spelling(args[1])))
    return [servicesOfDescription(name), spelling(term)];
  if (!MAY_NAME_CLIENT.test(name) && !MAY_NAME_CLIENT.test(term.receiver?.name ?? "")) return undefined;
  const type = (term.isCall ? term.callee : term.at(term.expression[1] as ExpressionId)).symbol;
  if (type && !holdsStubs(term.resolver, type.file)) return undefined;
  const origin = spelling(term.isCall ? term.callee : term);
  const services = servicesOfClient(origin);
  return services && [services, origin];
}

const firstCalls = new WeakMap<SourceFile, Map<string, ExpressionId>>();

/** What the first call in the same file passes for a parameter. */
function firstArgument(parameter: Term): Term | undefined {
  const { expression, file } = parameter;
  if (expression[0] !== Op.parameter) return undefined;
  const { expressions, symbols } = file.code;
  if (!firstCalls.has(file)) {
    const calls = expressions.flatMap((call, id) =>
      call[0] === Op.call || call[0] === Op.construct ? [[calledName(expressions, call), id] as const] : [],
    );
    firstCalls.set(file, new Map(calls.reverse()));
  }
  const owner = file.facts.definitions[symbols[expression[1]]?.definition ?? -1];
  const [name = "", className = ""] = owner?.qualifiedName.split(".").reverse() ?? [];
  const isConstructor = name === "__init__" || name === "constructor";
  const call = parameter.at(firstCalls.get(file)?.get(isConstructor ? className : name));
  if (!owner || call.callee.symbol?.key !== (isConstructor ? owner.parent : owner.key)) return undefined;
  return call.args[expression[2]] ?? call.option(parameter.name);
}
