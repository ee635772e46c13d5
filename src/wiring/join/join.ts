// Joins what all files say into operations and edges.
//
// No one file knows that a request reaches a handler. Here, three files each hold a part:
//
//   carts.ts   router.get("/:id", show)     a route "/:id" on the router that `carts.ts` exports
//   app.ts     app.use("/carts", router)    a mount of that router under "/carts"
//   page.ts    fetch(`/carts/${id}`)        a request for "/carts/{}"
//
// While a file is linked, the frameworks note such findings (`../findings.ts`). The join then takes four steps:
//
// 1. `services.ts` finds the deployables, and the names that lead to each.
// 2. `routes.ts` follows the mounts, and gives each route its whole path. That is the operation `GET /carts/{id}`.
//    The operations of Protobuf, Thrift and OpenAPI files exist already, as definitions.
// 3. Each handler gets a `handles` edge to its operation.
// 4. Each client gets an `invokes` edge: a request to the route whose path fits best (`endpoints.ts`), a call of a
//    generated stub to the operation that it is named after (`stub-methods.ts`), a link to the route of that name.
//    Where several fit equally well, each edge is only `possible`.
//
// The join reads nothing but findings. So it gives the same after any edits as on a clean build.

import { best, distinct, groupBy, nearness } from "../../base/collections.ts";
import { hash32 } from "../../base/hash.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import { ANY_METHOD, ANY_SERVICE, type Api, type Handler, type Link } from "../findings.ts";
import { identityOf as nameIdentity, PROCEDURE } from "../operation-names.ts";
import { type Endpoint, Endpoints, identityOf } from "./endpoints.ts";
import { isParameter, segmentsOf } from "./paths.ts";
import { type Placed, type WholeRoute, wholeRoutes } from "./routes.ts";
import { Services } from "./services.ts";
import { DeclaredOperations } from "./stub-methods.ts";
import { type Tie, tiesAmong } from "./ties.ts";

/** An operation that only code declares. */
export interface RouteOperation {
  file: string;
  key: number;
  name: string;
  line: number;
  handler?: Handler;
  /** Whether it fits more addresses than its name says. */
  isLoose?: boolean;
}

type Target = Pick<Endpoint, "file" | "key">;

export interface ServiceEdge {
  kind: "handles" | "invokes";
  source: Handler;
  target: Target;
  /** Undefined for `handles`, which lies on the handler's name. */
  line?: number;
  possible: boolean;
}

export interface Joined {
  operations: RouteOperation[];
  edges: ServiceEdge[];
  /** The deployables. */
  services: { folder: string; copies: string[] }[];
  ties: Tie[];
}

export function routeOperation(route: WholeRoute): RouteOperation {
  const { file, line, handler, method, segments, isProcedure, isSubtree, hasUnknownPrefix } = route;
  const name = isProcedure ? [method, ...segments].join(".") : `${method} /${segments.join("/")}`;
  return {
    file,
    key: hash32(`operation ${name}`),
    name,
    line,
    handler,
    isLoose: isSubtree || hasUnknownPrefix || undefined,
  };
}

export function joinFindings(findings: readonly Placed[]): Joined {
  const services = new Services(findings);
  const routes = wholeRoutes(findings).map((route) => ({
    ...route,
    ...routeOperation(route),
    routeName: route.name,
    repository: repositoryOf(route.file),
    service: services.of(route.file),
  }));
  const apis = findings.filter((finding) => finding.kind === "api");
  const addressed = routes.filter(({ isProcedure }) => !isProcedure);
  const procedures = groupBy(
    routes.filter(({ isProcedure }) => isProcedure),
    ({ name }) => nameIdentity(name),
  );
  const described = describedEndpoints(apis, addressed);
  const endpoints = new Endpoints(
    [...distinct(addressed, ({ file, key }) => `${file}#${key}`), ...described],
    findings.filter((finding) => finding.kind === "request"),
    services,
  );
  const declared = new DeclaredOperations(apis);
  const describedByPlace = groupBy(described, ({ file, key }) => `${file}#${key}`);
  const withTwins = (target: Target): Target[] => {
    const spellings = describedByPlace.get(`${target.file}#${target.key}`);
    return spellings ? endpoints.twinsOf(spellings) : [target];
  };

  const routesByName = groupBy(
    routes.filter(({ routeName }) => routeName),
    ({ repository, routeName }) => `${repository} ${routeName}`,
  );

  const edges: ServiceEdge[] = [];
  const add = (edge: Omit<ServiceEdge, "target">, targets: readonly Target[]) => {
    for (const { file, key } of targets) edges.push({ ...edge, target: { file, key } });
  };
  for (const route of routes) {
    if (route.handler) add({ kind: "handles", source: route.handler, possible: false }, endpoints.twinsOf([route]));
  }
  for (const finding of findings) {
    if (finding.kind === "stubHandler") {
      const targets = declared.namedBy(finding, finding.file);
      // grpc-gateway serves an RPC over HTTP too, as the operation `Service_Method` of an OpenAPI file.
      const overHttp = targets.flatMap(({ operation, api, file }) =>
        api.format === "protobuf"
          ? declared.namedBy({ services: [], method: operation.replace(/.*\./, ""), origin: "" }, file)
          : [],
      );
      const own = overHttp.filter(({ file }) => repositoryOf(file) === repositoryOf(finding.file));
      add({ kind: "handles", source: finding.handler, possible: targets.length > 1 }, [...targets, ...own]);
    }
    if (finding.kind === "link") {
      const { from: key, line, file: path } = finding;
      const targets = PROCEDURE.test(finding.name)
        ? distinct(
            best(procedures.get(nameIdentity(finding.name)) ?? [], (one) =>
              Number(one.repository === repositoryOf(path)),
            ),
            (one) => one.repository,
          )
        : linked(finding, routesByName);
      const possible = distinct(targets, ({ repository, segments }) => [repository, ...segments].join("/")).length > 1;
      add({ kind: "invokes", source: { path, key }, line, possible: finding.possible || possible }, targets);
    }
    if (finding.kind !== "stubCall" && finding.kind !== "request") continue;
    const call = { kind: "invokes", source: { path: finding.file, key: finding.from }, line: finding.line } as const;
    if (finding.kind === "stubCall") {
      const targets = declared.namedBy(finding, finding.file);
      const possible = targets.length > 1 || finding.services.includes(ANY_SERVICE);
      add({ ...call, possible }, targets.flatMap(withTwins));
    } else {
      const { reached, possible } = endpoints.reachedBy(finding);
      const isAsked = ({ method }: Endpoint) => method === ANY_METHOD || method === (finding.method ?? method);
      add({ ...call, possible }, endpoints.twinsOf(reached).filter(isAsked));
    }
  }
  const ties = tiesAmong(findings, services);
  const operations = routes.map(routeOperation);
  const deployables = groupBy(
    findings.filter((finding) => finding.kind === "deployable"),
    ({ folder }) => folder,
  );
  const copiesOf = (folder: string) => deployables.get(folder)?.flatMap(({ copies }) => copies ?? []) ?? [];
  return {
    operations,
    edges,
    services: [...services.folders].map((folder) => ({ folder, copies: copiesOf(folder) })),
    ties,
  };
}

/** A name may start with a namespace that its route does not spell, as "blog:post" and "auth.login" do. */
function linked(
  { name, method, formMethod, file }: Placed<Link>,
  routesByName: ReadonlyMap<string, Endpoint[]>,
): Endpoint[] {
  const [, namespace, own = name] =
    /^(?:.*:)?([^:]*):([^:]+)$/.exec(name) ?? /^(?:.*\.)?([^.]*)\.([^.]+)$/.exec(name) ?? [];
  const named = [name, own].map((one) => routesByName.get(`${repositoryOf(file)} ${one}`)).find(Boolean) ?? [];
  const asked = named.filter((route) => !method || route.method === method || route.method === ANY_METHOD);
  const inside = best(asked, (route) => Number(route.file.split(/[/.]/).includes(namespace ?? "")));
  // Rails gives one name to all methods of a path.
  const shown = best(
    inside,
    (route) => Number(route.method === formMethod) * 2 + Number(route.method === (method ?? "GET")),
  );
  return best(shown, (route) => nearness(route.file, file));
}

/** An OpenAPI file is served by its own repository, unless another one has more of its routes, and over half. */
function describedEndpoints(apis: readonly Placed<Api>[], routes: readonly Endpoint[]): Endpoint[] {
  if (!apis.some(({ format }) => format === "openapi")) return [];
  const servers = groupBy(routes, (route) => identityOf({ ...route, repository: "", method: "" }));
  return apis.flatMap(({ format, file, role, basePath, host, operations }) => {
    if (format !== "openapi") return [];
    const written = segmentsOf(basePath);
    const base = written.length > 0 ? written : baseLeftOut(operations, routes, repositoryOf(file));
    const spellings = operations.flatMap(({ key, operation: name }) => {
      const [method = "", path = ""] = name.split(" ");
      // A proxy or the server's context may take any beginning of the base path.
      return [...base.keys(), base.length].map((start) => {
        const segments = [...base.slice(start), ...segmentsOf(path)];
        return { file, role, key, name, host, method, segments, repository: "", isDescribed: true, start };
      });
    });
    const served = spellings.flatMap((spelling) =>
      (servers.get(identityOf({ ...spelling, method: "" })) ?? [])
        .filter(({ method }) => method === spelling.method || method === ANY_METHOD)
        .map(({ repository }) => ({ repository, key: spelling.key, start: spelling.start })),
    );
    const own = repositoryOf(file);
    const counts = [...groupBy(served, ({ repository }) => repository)]
      .map(([repository, found]) => ({ repository, count: new Set(found.map(({ key }) => key)).size }))
      .filter(({ repository, count }) => repository === own || count * 2 > operations.length);
    const [first, rival] = best(counts, ({ repository, count }) => count * 2 + Number(repository === own));
    const repository = first && !rival ? first.repository : own;
    // Where the code has the base path, an address without it is some page's.
    const longest = groupBy(
      served.filter((one) => one.repository === repository),
      ({ key }) => key,
    );
    return spellings
      .filter(({ key, start }) => start <= (longest.get(key)?.[0]?.start ?? start))
      .map((spelling) => ({ ...spelling, repository }));
  });
}

/** The one prefix under which a repository serves most operations of a file that gives no base path. */
function baseLeftOut(operations: Api["operations"], routes: readonly Endpoint[], repository: string): string[] {
  const shapeOf = (method: string, segments: string[]) => identityOf({ method, segments, repository });
  const described = new Set(
    operations.map(({ operation }) => shapeOf(operation.replace(/ .*/, ""), segmentsOf(operation.replace(/.* /, "")))),
  );
  const fitting = routes
    .filter((route) => route.repository === repository)
    .flatMap(({ method, segments }) =>
      [...segments.keys()]
        .map((length) => ({ base: segments.slice(0, length), shape: shapeOf(method, segments.slice(length)) }))
        .filter(({ base, shape }) => described.has(shape) && !base.some(isParameter)),
    );
  const bases = [...groupBy(fitting, ({ base }) => base.join("/")).values()];
  const [most, rival] = best(bases, (found) => new Set(found.map(({ shape }) => shape)).size);
  return most && !rival && most.length > 1 && most.length * 2 > operations.length ? (most[0]?.base ?? []) : [];
}
