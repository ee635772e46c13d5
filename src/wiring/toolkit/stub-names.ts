// How the generators of gRPC, Connect, Twirp, Thrift and OpenAPI name what they make of a service.

/** Calls that give a client, or the same client again. */
export const KEEPS_CLIENT =
  /^(with[A-Z_]\w*|connect\w*|new|clone|unwrap|expect|map_err|lock|as_mut|as_ref|Value|prototype|default|(send|accept)_compressed|max_\w+_size)$/;
const CLIENT = /^(?:[Nn]ew(?=[A-Z])|[IT](?=[A-Z][a-z]))?(\w*?)(Client|Stub)(?:Impl|WithResponses|Interface)?$/;
const CLIENT_STYLE = /(Async|Sync|BlockingV2|Blocking|Future|Coroutine|Promise|Web|JSON|Protobuf)$/;
const SERVER_BASE =
  /^(?:Unimplemented|Unsafe|I(?=[A-Z][a-z]))?(\w+?)(Servicer|CoroutineImplBase|ImplBase|Base|Server|SyncHandler|Handler|Controller|Implementation)$/;
/** Types that lie inside one that is named after the service. */
const NESTED_BASE = /^(Iface|AsyncIface|IAsync|ISync|AsyncService)$/;
const REGISTERS =
  /^(?:Register(\w+?)(?:Server|Handler|HandlerServer)|add_(\w+)Servicer_to_server|New(\w+)(?:Processor|Handler|Server)|(\w+?)SyncProcessor|(Async)?Processor)$/;
const OPENAPI_CLIENT = /^[A-Z]\w*[a-z\d](Api|API|ApiService|APIService)$|WithResponses$/;
const OPENAPI_BASE = /[a-z\d](Api|ApiDelegate|APIServicer|ApiServicer|ApiController)$|^(Strict)?ServerInterface$/;

/** A quick test that spares most calls the rest. */
export const MAY_NAME_CLIENT = /Client|Stub|Api|API|[Gg]rpc/;

const holder = (name = "") => (/^[A-Z]/.test(name) ? [name.replace(/Grpc(Kt)?$/, "")] : []);

/**
 * The services that a client of this dotted name may be for: an empty list for one of OpenAPI, and undefined for no
 * client. `isGenerated` says that the type is known to be generated.
 */
export function servicesOfClient(dotted: string, isGenerated = false): string[] | undefined {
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
  return services.length > 0 || isGenerated ? services : undefined;
}

/** The same for a type that handlers extend, embed or implement. */
export function servicesOfBase(dotted: string): string[] | undefined {
  const [last = "", outer = ""] = dotted.split(".").reverse();
  if (OPENAPI_BASE.test(last)) return [];
  if (NESTED_BASE.test(last)) return holder(outer);
  if (outer.endsWith("_server")) return [last];
  const [, stem, ending] = SERVER_BASE.exec(last) ?? [];
  if (!stem) return undefined;
  // Many a hand-written class ends like this.
  const isCommon = ending === "Base" || ending === "Controller" || ending === "Handler";
  return !isCommon ||
    outer === stem ||
    last.endsWith("ServiceController") ||
    /grpc|pb2?\b|proto\b|connect\b/i.test(dotted)
    ? [stem]
    : undefined;
}

/** The same for a function that takes the object with the handlers. */
export function servicesOfRegistration(name: string, outer: () => string): string[] | undefined {
  const match = REGISTERS.exec(name);
  if (!match) return undefined;
  const stem = match.slice(1, 5).find(Boolean);
  return stem ? [stem] : holder(outer());
}

/** The same for the description of a service that a script passes around, such as `GreeterService`. */
export function servicesOfDescription(name: string): string[] {
  return [...new Set([name, name.replace(/(Service|Definition|Client)$/, "")])].filter(Boolean);
}
