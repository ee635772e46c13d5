// What one file says about its wiring. `join/` joins the findings of all files into operations and edges.

/** Stands for a part of a path that the code does not spell out. */
export const HOLE = "{}";
export const ANY_METHOD = "ANY";
/** Makes a match by the method's name alone, which is never certain. */
export const ANY_SERVICE = "*";
/** The medium of events that never leave their process. */
export const IN_PROCESS = "process";
/** The medium behind a project's own interface, which may be any broker. */
export const OWN_BROKER = "broker";
/** The medium of job queues. */
export const JOBS = "jobs";
/** The media between a server and its pages. */
export const SOCKETS = ["socket.io", "signalr"];
/** Stands in place of the medium, in the node of a file whose uses of a thing are all tentative. */
export const TENTATIVE = "tentative";
export const HTTP_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/** A definition in any file. */
export interface Handler {
  path: string;
  key: number;
}

/** Names an app, router, group or blueprint the same way in every file. */
export type RouterId = string;

export interface Route {
  kind: "route";
  method: string;
  /** As the framework spells it, without the prefixes of its router. */
  path: string;
  line: number;
  router?: RouterId;
  handler?: Handler;
  /** What code and templates call it when they link to it. */
  name?: string;
  /** It is no HTTP route, and is named `<method>.<segment>.<segment>`, as `Query.user` is. Links reach it by that. */
  isProcedure?: boolean;
  /** It also serves every path below its own. */
  isSubtree?: boolean;
  /** It lies under the nearest `GlobalPrefix`. */
  takesGlobalPrefix?: boolean;
  /** In place of the application's `versions`, if that has any. */
  versions?: string[];
}

/** The routes of `router` are served by `parent`, under a prefix. */
export interface Mount {
  kind: "mount";
  router: RouterId;
  parent: RouterId;
  prefix: string;
  /** The prefix takes the place of the router's own. */
  replaces?: boolean;
  /** It counts only for a router that has no other mount. */
  isFallback?: boolean;
}

/** Mounts the routers that the files below a folder are passed, each under its own folder's path. */
export interface FolderMount {
  kind: "folderMount";
  folder: string;
  parent: RouterId;
  prefix: string;
}

export interface SameRouter {
  kind: "same";
  routers: [RouterId, RouterId];
}

export interface OwnPrefix {
  kind: "prefix";
  router: RouterId;
  prefix: string;
}

/** Set for a whole application, whose files lie below this one's folder. */
export interface GlobalPrefix {
  kind: "globalPrefix";
  prefix?: string;
  /** The paths that do without the prefix. */
  except?: string[];
  /** A route is served under each of these, after the prefix: "v1", or "" for no version. */
  versions?: string[];
}

export interface Request {
  kind: "request";
  /** Undefined when the code does not spell it out. */
  method?: string;
  /** It starts with a HOLE where the base address is unknown. */
  url: string;
  from: number;
  line: number;
  /** The address that the wrapper which it goes through asks for by itself, such as "/users/{}" for `getUser("7")`. */
  narrows?: string;
  /** The setting that gives the address's start. */
  baseFrom?: Setting;
  /** Whether nothing but the call's shape says that it is a request. */
  possible?: boolean;
}

/** An address that is made from a route's name, as by `url_for("login")`. */
export interface Link {
  kind: "link";
  name: string;
  /** Where routes of several methods share the name. */
  method?: string;
  /** The method of the form whose action it is. A link without a name gives that to the others of its line. */
  formMethod?: string;
  from: number;
  line: number;
  possible?: boolean;
}

/** A framework calls this definition. */
export interface Entry {
  kind: "entry";
  handler: Handler;
  /** A few words, such as "@Scheduled". */
  how: string;
}

export type Thing = "env" | "config" | "table" | "column" | "topic" | "field";
export type Relation = "declares" | "reads" | "writes" | "publishes" | "subscribes";

/** An environment variable or a configuration key. */
export interface Setting {
  thing: Thing;
  name: string;
}

/** This place declares or uses something that is known by its name alone. */
export interface NamedUse {
  kind: "named";
  relation: Relation;
  thing: Thing;
  /** "TABLE.NAME" for a column, "Message.name" for a field. It has a HOLE only if it has `nameFrom`. */
  name: string;
  /** The setting that gives the name, which is then only its default. */
  nameFrom?: Setting;
  from: number;
  line: number;
  possible?: boolean;
  /** The definition that stands for the thing, as a model's field does, or that runs for it, as a subscriber does. */
  handler?: Handler;
  /** With `declares`: a migration drops it here, or renames it to something else. */
  drops?: boolean;
  /** It counts only if some other place names the thing for certain, as `row.total` does if there is such a column. */
  tentative?: boolean;
  /** The default with which a setting is read. */
  fallback?: string;
  /** What carries a topic, such as "kafka". Two repositories share a topic only over the same one. */
  medium?: string;
}

/** A folder that is built and run on its own. */
export interface Deployable {
  kind: "deployable";
  folder: string;
  /** The host that others reach it under. */
  name?: string;
  /** What its Dockerfile copies in, if its context is the repository. */
  copies?: string[];
  /** It does not count inside another. */
  isWeak?: boolean;
  /** The file starts a server. If it lies in a deployable further in, only that is meant. */
  startsServer?: boolean;
  /** It counts only if a deployment has a service of its name. */
  needsName?: boolean;
}

/** A name in a deployment that stands for another, or for an image. */
export interface HostName {
  kind: "host";
  /** ":8081" for a port of the developer's machine. */
  name: string;
  /** Empty for the service that holds the file. */
  means: string;
  isImage?: boolean;
}

/** A host, or the variable or key that holds one. */
export interface Destination {
  host?: string;
  setting?: string;
  /** In place of a host that names no service, such as `localhost`. Empty if there is no port either. */
  port?: string;
  /** What the address has after its host. */
  path?: string;
}

/** A service knows another's address. */
export interface Address {
  kind: "address";
  to: Destination;
  /** The name of the service that knows it, if not the one that holds the file; "" for none. */
  owner?: string;
  /** The setting that it is the value of. */
  heldBy?: string;
  /** It stands in the configuration of a JVM's application, whose every way to read a setting is followed. */
  needsReader?: boolean;
}

/** Requests under a prefix are passed on. */
export interface ProxyRule {
  kind: "proxy";
  to: Destination;
  owner?: string;
  prefix: string;
  /** What takes the place of the prefix, if anything does. */
  replacement?: string;
}

/** A method that generated code may have named after an operation. */
export interface StubMethod {
  /** The names that its service may have, or ANY_SERVICE. None for an OpenAPI operation, which has only its id. */
  services: string[];
  method: string;
  /** How the stub was reached, which tells services of one name apart. */
  origin: string;
}

export interface StubCall extends StubMethod {
  kind: "stubCall";
  from: number;
  line: number;
}

export interface StubHandler extends StubMethod {
  kind: "stubHandler";
  handler: Handler;
}

/** A Protobuf, Thrift or OpenAPI file. */
export interface Api {
  kind: "api";
  format: "openapi" | "protobuf" | "thrift";
  /** The packages and namespaces that code generated from it has. */
  packages: string[];
  basePath: string;
  host: string;
  /** The service that each Thrift service extends. */
  bases: [service: string, base: string][];
  operations: { key: number; operation: string; service: string; name: string }[];
}

/** Something that code in other files may ask for by its key while it is linked. See `offers.ts`. */
export interface Offer {
  kind: "offer";
  key: string;
  value: string;
}

export interface Offered {
  path: string;
  value: string;
}

export type Finding =
  | Offer
  | Route
  | Mount
  | FolderMount
  | SameRouter
  | OwnPrefix
  | GlobalPrefix
  | Request
  | Link
  | Entry
  | Deployable
  | HostName
  | Address
  | ProxyRule
  | NamedUse
  | StubCall
  | StubHandler
  | Api;

/** The findings of clients. They change nothing about what is served, or about other repositories' clients. */
export const ASKS = new Set<Finding["kind"]>(["request", "stubCall", "link"]);
