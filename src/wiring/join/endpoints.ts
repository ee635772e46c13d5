// Finds the HTTP operation that a request reaches.

import { best, distinct, groupBy, nearness } from "../../base/collections.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import { ANY_METHOD, type Request } from "../findings.ts";
import { identityOf as nameIdentity } from "../operation-names.ts";
import { Acquaintance, tellingWords } from "./acquaintance.ts";
import { PathIndex } from "./path-index.ts";
import { type Address, addressOf, isParameter, REST } from "./paths.ts";
import type { Placed } from "./routes.ts";
import { lastName, type Services } from "./services.ts";

/** A route in code, or an operation of an OpenAPI file under its base path. */
export interface Endpoint {
  file: string;
  role?: Placed["role"];
  key: number;
  /** The repository that serves it. */
  repository: string;
  /** The folder of its deployable, or its repository. Undefined for an OpenAPI file, which may lie anywhere. */
  service?: string;
  /** As the graph has it. */
  name: string;
  isDescribed?: boolean;
  host?: string;
  method: string;
  segments: string[];
  hasUnknownPrefix?: boolean;
  isSubtree?: boolean;
}

/** How the two paths lie on each other, the most telling last. */
enum Fit {
  /** The request has a prefix that the route lacks, as behind a proxy. */
  longerRequest = 1,
  unknownPrefix,
  whole,
}

interface Match {
  endpoint: Endpoint;
  fit: Fit;
  words: number;
}

const PRIVATE_HOST = /^[^.]*$|^[\d.]+$|\.(local|localhost|internal|svc|lan|test|example)$|(^|\.)example\.\w+$/;
const OF_SERVERS = /\.(java|kt|cs|go|py)$/;
const MOST_RIVALS = 8;

export class Endpoints {
  private readonly closed: PathIndex<Endpoint>;
  /** Those that take the rest of a path, by their last literal segment. */
  private readonly openEnded: Map<string, Endpoint[]>;
  /** These two hold only what an OpenAPI file has the path of. */
  private readonly byPath: Map<string, Endpoint[]>;
  private readonly spellings: Map<string, Endpoint[]>;
  private readonly matches = new Map<Request, Match[]>();
  /** The requests whose service is known: those that fit one of its routes, and those that do not. */
  private readonly aimed = new Set<Request>();
  private readonly astray = new Set<Request>();
  /** By the repository that makes the requests. */
  private readonly acquaintances = new Map<string, Acquaintance>();

  constructor(
    endpoints: readonly Endpoint[],
    requests: readonly Placed<Request>[],
    private readonly services: Services,
  ) {
    const described = endpoints.filter(({ isDescribed }) => isDescribed);
    const describedPaths = new Set(described.map(pathIdentity));
    const shared = described.length > 0 ? endpoints.filter((one) => describedPaths.has(pathIdentity(one))) : [];
    this.byPath = groupBy(shared, pathIdentity);
    this.spellings = groupBy(shared, ({ file, key }) => `${file}#${key}`);
    this.closed = new PathIndex(endpoints.filter((endpoint) => !isOpenEnded(endpoint)));
    const lastWord = ({ segments }: Endpoint) => segments.findLast((one) => !isParameter(one))?.toLowerCase() ?? "";
    this.openEnded = groupBy(endpoints.filter(isOpenEnded), lastWord);
    for (const request of requests) this.learn(request);
  }

  /** These, and what stands for the same in code or in an OpenAPI file: one node for each name that the graph has. */
  twinsOf(endpoints: readonly Endpoint[]): Endpoint[] {
    const twins = endpoints
      .flatMap(({ file, key }) => this.spellings.get(`${file}#${key}`) ?? [])
      .flatMap((one) =>
        (this.byPath.get(pathIdentity(one)) ?? []).filter(
          (other) =>
            (one.isDescribed || other.isDescribed || one.service === other.service) &&
            (other.method === one.method ||
              (other.isDescribed !== one.isDescribed && [one.method, other.method].includes(ANY_METHOD))),
        ),
      );
    if (twins.length === 0) return [...endpoints];
    return distinct([...endpoints, ...twins], ({ file, name }) => `${repositoryOf(file)} ${nameIdentity(name)}`);
  }

  private fitting(request: Placed<Request>, address: Address): Match[] {
    const openEnded = address.segments.flatMap((segment) => this.openEnded.get(segment.toLowerCase()) ?? []);
    return (
      [...this.closed.endingLike(address), ...openEnded]
        .filter(({ method }) => method === ANY_METHOD || method === (request.method ?? method))
        .flatMap((endpoint) => {
          const match = matchOf(address, endpoint);
          return match ? [{ endpoint, ...match }] : [];
        })
        // A path without a word says too little to cross to another repository.
        .filter(({ endpoint, words }) => words > 0 || endpoint.repository === repositoryOf(request.file))
        // A mount such as `/v1/` fits every vendor's API.
        .filter(({ endpoint }) => !isOpenEnded(endpoint) || !isForeign(address, endpoint))
        .filter(
          ({ endpoint }) =>
            !isOpenEnded(endpoint) ||
            tellingWords(endpoint.segments).length > 0 ||
            endpoint.repository === repositoryOf(request.file) ||
            isNamedBy(address.host, endpoint),
        )
    );
  }

  private learn(request: Placed<Request>): void {
    const address = addressOf(request.url);
    const destinations = this.services.endsOf(request);
    // A service that is named may serve its routes under a prefix that only its configuration has.
    for (const least of [Fit.unknownPrefix, Fit.longerRequest]) {
      for (const { service, url, isNamed } of destinations) {
        const isThere = ({ endpoint, fit }: Match) =>
          this.services.mayRun(service, endpoint.service ?? this.services.of(endpoint.file)) &&
          fit >= (isNamed ? least : Fit.whole);
        const there = this.fitting(request, { ...addressOf(url), host: "" }).filter(isThere);
        if (there.length === 0) continue;
        this.matches.set(
          request,
          best(there, ({ endpoint }) => Number(endpoint.service === service)),
        );
        this.aimed.add(request);
        return;
      }
    }
    const [first] = destinations;
    if (first?.isNamed && !first.isGuess && first.service.includes("/")) this.astray.add(request);
    // A page's link to `/` means its own service.
    const isOwn = ({ service }: Endpoint) => !service || this.services.mayRun(service, this.services.of(request.file));
    const fitting = this.fitting(request, address).filter(
      ({ endpoint, words }) => words > 0 || address.host || address.hasUnknownBase || isOwn(endpoint),
    );
    this.matches.set(request, fitting);

    const [resource] = tellingWords(address.segments);
    const servers = fitting
      .filter(({ endpoint, fit }) => endpoint.role !== "example" && fit !== Fit.longerRequest)
      .map(({ endpoint }) => endpoint.repository);
    // A request to a public host is not expected to be served here.
    if (resource && (servers.length > 0 || PRIVATE_HOST.test(address.host)))
      this.acquaintanceOf(request).add(resource, servers);
  }

  private acquaintanceOf({ file }: Placed<Request>): Acquaintance {
    const acquaintance = this.acquaintances.get(repositoryOf(file)) ?? new Acquaintance();
    this.acquaintances.set(repositoryOf(file), acquaintance);
    return acquaintance;
  }

  /** A service that the caller plainly uses stays in the running against a stranger whose path fits a little better. */
  private closerRivals(request: Placed<Request>, found: readonly Match[], plausible: readonly Match[]): Match[] {
    const isOwn = ({ endpoint }: Match) => endpoint.repository === repositoryOf(request.file);
    const isClose = ({ endpoint }: Match) => this.acquaintanceOf(request).isCloseTo(endpoint.repository);
    if (found.some((match) => isOwn(match) || isClose(match))) return [];
    return plausible.filter((match) => isClose(match) && !isOwn(match) && match.words === found[0]?.words);
  }

  private serviceBehind(described: Endpoint): string | undefined {
    return this.byPath.get(pathIdentity(described))?.find(({ service }) => service)?.service;
  }

  /** `request` is one of those given at the start. */
  reachedBy(request: Placed<Request>): { reached: Endpoint[]; possible: boolean } {
    const fitting = this.matches.get(request) ?? [];
    if (fitting.length === 0) return { reached: [], possible: false };
    const address = addressOf(request.url);
    const isAimed = this.aimed.has(request);
    const mayBeChance = (endpoint: Endpoint) =>
      !isAimed && isCoincidence(request, address, endpoint, this.acquaintanceOf(request));

    let found = best(fitting, ({ endpoint }) => Number(isNamedBy(address.host, endpoint)));
    found = best(found, ({ endpoint, fit }) => Number(fit !== Fit.longerRequest && !mayBeChance(endpoint)));
    const plausible = found;
    found = best(found, ({ fit, words }) => (fit === Fit.longerRequest ? 0 : 100) + words * 4 + fit);
    found = best(found, ({ endpoint }) => Number(!isOpenEnded(endpoint)) * 2 + Number(endpoint.method !== ANY_METHOD));
    // A gateway serves the paths that it asks of others. A page, or a test, asks its own service.
    const asksOthers = request.role === "own" && address.hasUnknownBase && OF_SERVERS.test(request.file);
    const caller = this.services.of(request.file);
    if (asksOthers && caller.includes("/"))
      found = best(
        found,
        ({ endpoint }) =>
          Number(repositoryOf(endpoint.file) === repositoryOf(caller)) + Number(endpoint.service !== caller) / 2,
      );
    found = best(found, ({ endpoint }) => nearness(endpoint.file, request.file));
    // A client is often named after its service.
    const client = plain(lastName(request.file));
    found = best(found, ({ endpoint: { service } }) =>
      Number(Boolean(service?.includes("/") && client.includes(plain(lastName(service))))),
    );
    const rivals = distinct(
      [...found, ...this.closerRivals(request, found, plausible)],
      ({ endpoint }) => `${endpoint.service ?? this.serviceBehind(endpoint)} ${identityOf(endpoint)}`,
    );
    const [first] = rivals;
    // The wrapper has that edge itself, and this is just a call of the wrapper.
    const general = request.narrows ? this.fitting(request, addressOf(request.narrows)) : [];
    if (general.some(({ endpoint, words }) => endpoint === first?.endpoint && words > 0))
      return { reached: [], possible: false };
    // Many services have a page at their root.
    const isVague =
      first?.words === 0 && (address.hasUnknownBase || address.host) && !isNamedBy(address.host, first.endpoint);
    const isDoubtful =
      first &&
      (isVague ||
        this.astray.has(request) ||
        isForeign(address, first.endpoint) ||
        first.fit === Fit.longerRequest ||
        mayBeChance(first.endpoint));
    return {
      reached: rivals.length > MOST_RIVALS ? [] : rivals.map(({ endpoint }) => endpoint),
      possible: Boolean(request.possible || rivals.length > 1 || (isDoubtful && !isAimed)),
    };
  }
}

/** Whether nothing but a path that many services have ties a request to another repository. */
function isCoincidence(
  request: Placed<Request>,
  address: Address,
  endpoint: Endpoint,
  acquaintance: Acquaintance,
): boolean {
  const { repository, role } = endpoint;
  if (repository === repositoryOf(request.file) || isNamedBy(address.host, endpoint)) return false;
  if (role === "example") return true;
  if (request.role === "example") return !acquaintance.isCloseTo(repository);
  const isShort = [address, endpoint].some(({ segments }) => tellingWords(segments).length < 2);
  if (!acquaintance.asks(repositoryOf(request.file))) return isShort && !acquaintance.uses(repository);
  // An application that is its own client means itself by a path without a base, and others only on good evidence.
  const isPartial = isShort || address.segments.length < endpoint.segments.length;
  return (!address.host && !address.hasUnknownBase) || (isPartial && !acquaintance.isCloseTo(repository));
}

/** What the spellings of one endpoint share. */
export function identityOf({
  repository,
  method,
  segments,
}: Pick<Endpoint, "repository" | "method" | "segments">): string {
  return `${repository} ${method} ${segments.join("/").replaceAll(/\{[^/]*\}/g, "{}")}`;
}

const pathIdentity = (endpoint: Endpoint) => identityOf({ ...endpoint, method: "" });
const isOpenEnded = ({ segments, isSubtree }: Endpoint) => Boolean(isSubtree || segments.at(-1)?.endsWith(REST));
const plain = (name: string) =>
  name
    .toLowerCase()
    .replaceAll(/[-_]?(service|svc|server|api)$|[-_]/g, "")
    .replace(/s$/, "");

const isForeign = ({ host }: Address, endpoint: Endpoint) => !PRIVATE_HOST.test(host) && !isNamedBy(host, endpoint);

/** Whether a host is the endpoint's own, or is named like its repository or, inside a cluster, one of its folders. */
function isNamedBy(host: string, endpoint: Endpoint): boolean {
  if (!host || host === "localhost") return false;
  if (host === endpoint.host || host === endpoint.repository.toLowerCase()) return true;
  const labels = host.split(".").map(plain);
  if (!PRIVATE_HOST.test(host)) return labels.slice(0, -1).filter(Boolean).includes(plain(endpoint.repository));
  return liesIn(endpoint, host.split(".", 1)[0] ?? "");
}

function liesIn({ repository, file }: Endpoint, service: string): boolean {
  const name = plain(service);
  return (
    name.length > 1 && [repository, ...file.split("/").slice(1, -1)].some((folder) => plain(folder).endsWith(name))
  );
}

/** `words` counts the literal segments that both have. */
function matchOf(address: Address, endpoint: Endpoint): { fit: Fit; words: number } | undefined {
  const asked = address.segments;
  const served = endpoint.segments;
  const whole = wordsInCommon(asked, served, endpoint.isSubtree);
  // Under an unknown base, `{}/{}` could be anything.
  if (whole !== undefined && (whole > 0 || !address.hasUnknownBase || asked.length === 0))
    return { fit: Fit.whole, words: whole };
  const surplus = asked.length - served.length;
  if (surplus < 0 && address.hasUnknownBase) {
    const words = wordsInCommon(asked, served.slice(-surplus));
    const isBase = served.slice(0, -surplus).every((segment) => !isParameter(segment) || /version/i.test(segment));
    return words && isBase && !isParameter(served[-surplus] ?? "") ? { fit: Fit.unknownPrefix, words } : undefined;
  }
  const words = surplus > 0 ? wordsInCommon(asked.slice(surplus), served) : undefined;
  if (!words) return undefined;
  // A gateway sends `/api/cart/…` to the service in the folder `cart`.
  const isExplained = endpoint.hasUnknownPrefix || liesIn(endpoint, asked[surplus - 1] ?? "");
  return { fit: isExplained ? Fit.unknownPrefix : Fit.longerRequest, words };
}

function wordsInCommon(asked: string[], served: string[], isSubtree = false): number | undefined {
  const takesRest = isSubtree || served.at(-1)?.endsWith(REST);
  if (takesRest ? asked.length < served.length : asked.length !== served.length) return undefined;
  let words = 0;
  for (const [at, segment] of served.entries()) {
    if (isParameter(segment)) continue;
    if (segment.toLowerCase() !== asked[at]?.toLowerCase()) return undefined;
    words++;
  }
  // A route that takes everything is no evidence of anything.
  return takesRest && words === 0 ? undefined : words;
}
