// Joins what all files say about services into operations and edges. It depends on nothing but the findings.
import { hash32 } from "../../base/hash.ts";
import { ANY_METHOD, ANY_SERVICE, type Api, type Handler, HTTP_METHODS } from "../../languages/services/findings.ts";
import { type Endpoint, Endpoints, identityOf } from "./endpoints.ts";
import { segmentsOf } from "./paths.ts";
import { groupBy } from "./ranking.ts";
import { type Placed, wholeRoutes } from "./routes.ts";
import { DeclaredOperations } from "./stub-methods.ts";

/** An operation that only code declares. */
export interface RouteOperation {
  file: string;
  key: number;
  name: string;
  line: number;
  handler?: Handler;
}

export interface ServiceEdge {
  kind: "handles" | "invokes";
  source: Handler;
  target: { file: string; key: number };
  /** Undefined for `handles`, which lies on the handler's name. */
  line?: number;
  possible: boolean;
}

export function joinFindings(findings: readonly Placed[]): { operations: RouteOperation[]; edges: ServiceEdge[] } {
  const apis = findings.filter((finding) => finding.kind === "api");
  const described = apis.flatMap(endpointsOf);
  const describedAs = groupBy(described, identityOf);
  const operations: RouteOperation[] = [];
  const edges: ServiceEdge[] = [];

  const routed = wholeRoutes(findings).map((route): Endpoint => {
    const { file, method, segments, line, handler } = route;
    const name = `${method} /${segments.join("/")}`;
    const endpoint = { ...route, key: hash32(`operation ${name}`) };
    operations.push({ file, key: endpoint.key, name, line, handler });
    // An OpenAPI file may name the same operation without its base path.
    const methods = method === ANY_METHOD ? HTTP_METHODS : [method];
    const twins = methods.flatMap((one) => describedAs.get(identityOf({ file, method: one, segments })) ?? []);
    for (const target of handler ? [endpoint, ...twins] : []) {
      edges.push({ kind: "handles", source: handler as Handler, target, possible: false });
    }
    return endpoint;
  });

  const endpoints = new Endpoints([...routed, ...described]);
  const declared = new DeclaredOperations(apis);
  for (const finding of findings) {
    if (finding.kind === "stubHandler") {
      const targets = declared.namedBy(finding, finding.file);
      for (const target of targets)
        edges.push({ kind: "handles", source: finding.handler, target, possible: targets.length > 1 });
    }
    if (finding.kind !== "stubCall" && finding.kind !== "request") continue;
    const call = { kind: "invokes", source: { path: finding.file, key: finding.from }, line: finding.line } as const;
    if (finding.kind === "stubCall") {
      const targets = declared.namedBy(finding, finding.file);
      const possible = targets.length > 1 || finding.services.includes(ANY_SERVICE);
      for (const target of targets) edges.push({ ...call, target, possible });
      continue;
    }
    const reached = endpoints.reachedBy(finding);
    for (const endpoint of reached.endpoints) {
      const twins = describedAs.get(identityOf(endpoint)) ?? [];
      for (const target of [endpoint, ...twins]) edges.push({ ...call, target, possible: reached.possible });
    }
  }
  return { operations, edges };
}

function endpointsOf({ format, file, basePath, operations }: Placed<Api>): Endpoint[] {
  if (format !== "openapi") return [];
  return operations.flatMap(({ key, operation }) => {
    const [method = "", path = ""] = operation.split(" ");
    return [...new Set([basePath + path, path])].map((whole) => ({ file, key, method, segments: segmentsOf(whole) }));
  });
}
