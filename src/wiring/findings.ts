// What one file says about services. `join/` joins the findings of all files into operations and edges.

/** Stands for a part of a path that the code does not spell out. */
export const HOLE = "{}";
export const ANY_METHOD = "ANY";
/** Makes a match by the method's name alone, which is never certain. */
export const ANY_SERVICE = "*";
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
  /** It also serves every path below its own. */
  isSubtree?: boolean;
  /** It lies under the nearest `GlobalPrefix`. */
  takesGlobalPrefix?: boolean;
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
  prefix: string;
}

export interface Request {
  kind: "request";
  /** Undefined when the code does not spell it out. */
  method?: string;
  /** It starts with a HOLE where the base address is unknown. */
  url: string;
  from: number;
  line: number;
  /** Whether nothing but the call's shape says that it is a request. */
  possible?: boolean;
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

export type Finding =
  Route | Mount | FolderMount | SameRouter | OwnPrefix | GlobalPrefix | Request | StubCall | StubHandler | Api;
