// Finds the deployables, and the one that an address leads to: by its name in compose, Kubernetes or Spring, by the
// value or else the name of a setting, and through the rules of proxies.
import { groupBy } from "../../base/collections.ts";
import { foldersAbove, repositoryOf } from "../../languages/linking/project.ts";
import { type Address, ASKS, type Destination, type HostName, type ProxyRule, type Request } from "../findings.ts";
import { ADDRESS_SETTING, innerHost } from "../toolkit/hosts.ts";
import { addressOf } from "./paths.ts";
import type { Placed } from "./routes.ts";

const LONGEST_CHAIN = 4;
const BUNDLER_PREFIX = /^(\w+_PUBLIC|REACT_APP|VUE_APP|VITE|PUBLIC|app|services?|clients?)[_.:]+/;
/** A back end knows these addresses for its links and for CORS, and does not call them. */
const PAGE_ADDRESS = /^(frontend|web|client|spa|ui|site|app|www)[_.:-]?(app|(app|base)?[_.-]?(url|host))$/i;

const wordsOf = (name: string) =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, "-")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
/** What "CartService", "cart-svc" and "carts" share. */
const plain = (name: string) =>
  wordsOf(name)
    .join("")
    .replace(/(?<=.)(service|svc|server|api)$/, "")
    .replace(/s$/, "");
const endsWithWords = (name: string, ending: string) =>
  `-${wordsOf(name).join("-")}`.endsWith(`-${wordsOf(ending).join("-")}`);
const lastName = (folder: string) => folder.slice(folder.lastIndexOf("/") + 1);
const only = (folders: readonly string[]) => (new Set(folders).size === 1 ? folders[0] : undefined);

/** `file` says that one service knows the address of another. */
export interface Tie {
  file: string;
  from: string;
  to: string;
  /** The setting or host by which it does. */
  spelt: string;
  /** What it calls the first service, if it speaks for several. */
  owner?: string;
}

/** A service is named by its folder. What lies in no deployable belongs to its repository. */
export class Services {
  readonly folders = new Set<string>();
  private readonly byName: Map<string, { folder: string }[]>;
  private readonly aliases: Map<string, Placed<HostName>[]>;
  private readonly settings: Map<string, Placed<Address>[]>;
  private readonly rules: Map<string, Placed<ProxyRule>[]>;
  private readonly known = new Map<string, string | undefined>();

  constructor(findings: readonly Placed[]) {
    // Requests are left out, since a join may lack those of other repositories.
    const repositories = new Set(findings.filter(({ kind }) => !ASKS.has(kind)).map(({ file }) => repositoryOf(file)));
    const built = findings.filter((finding) => finding.kind === "deployable").filter(({ role }) => role !== "example");
    // compose builds `cart` from the whole repository, and its Dockerfile says that `cmd/cart` is meant.
    const deployables = built.filter(
      ({ folder, name }) =>
        !built.some((inner) => name && lastName(inner.folder) === name && inner.folder.startsWith(`${folder}/`)),
    );
    // Outer folders first. A Dockerfile inside a service builds one of its tools.
    for (const { folder, isWeak } of deployables.toSorted((a, b) => a.folder.length - b.folder.length))
      if (!(isWeak && this.of(folder).includes("/"))) this.folders.add(folder);
    const named = [
      ...deployables.flatMap(({ folder, name }) => (name ? { folder, name } : [])),
      ...[...this.folders, ...repositories].map((folder) => ({ folder, name: lastName(folder) })),
    ];
    this.byName = groupBy(named, ({ name }) => plain(name));
    this.aliases = groupBy(
      findings.filter((finding) => finding.kind === "host"),
      ({ file, name }) => `${repositoryOf(file)} ${name.toLowerCase()}`,
    );
    this.settings = groupBy(
      findings.filter((finding) => finding.kind === "address"),
      ({ heldBy = "" }) => plain(heldBy),
    );
    this.rules = groupBy(
      findings.filter((finding) => finding.kind === "proxy"),
      ({ file }) => repositoryOf(file),
    );
  }

  of(file: string): string {
    return foldersAbove(file).find((folder) => this.folders.has(folder)) ?? repositoryOf(file);
  }

  /** Code that lies in no deployable may run in any of its repository's. */
  mayRun(service: string, holder: string): boolean {
    return holder === service || (holder === repositoryOf(service) && !this.folders.has(holder));
  }

  /** The service that `caller`, which is one too, means. */
  behind({ host, setting }: Destination, caller: string, steps = LONGEST_CHAIN): string | undefined {
    if (host) return this.named(host, repositoryOf(caller));
    if (!setting || steps === 0) return undefined;
    const values = (this.settings.get(plain(setting)) ?? []).filter(
      ({ file, to }) => repositoryOf(file) === repositoryOf(caller) && to.setting !== setting,
    );
    const own = values.filter((value) => this.ownerOf(value) === caller);
    if (values.length > 0)
      return only((own.length > 0 ? own : values).flatMap(({ to }) => this.behind(to, caller, steps - 1) ?? []));
    const stem = ADDRESS_SETTING.exec(setting.replace(BUNDLER_PREFIX, ""))?.[1];
    const isForeign = ({ folder }: { folder: string }) => repositoryOf(folder) !== repositoryOf(caller);
    const fitting = stem ? this.fitting(stem, repositoryOf(caller)) : [];
    return only(
      (fitting.every(isForeign) ? fitting : fitting.filter((one) => !isForeign(one))).map(({ folder }) => folder),
    );
  }

  /** The caller and the callee that an address, a request or a proxy's rule ties. */
  tiedBy(finding: Placed): Tie | undefined {
    if (finding.kind === "request" && finding.role === "own" && !finding.possible) {
      const host = innerHost(addressOf(finding.url).host);
      return host ? this.tiedBy({ kind: "address", to: { host }, file: finding.file }) : undefined;
    }
    if (finding.kind !== "address" && finding.kind !== "proxy") return undefined;
    const from = this.ownerOf(finding);
    const setting = (finding.kind === "address" ? finding.heldBy : undefined) ?? finding.to.setting;
    const isForPages = finding.kind === "address" && PAGE_ADDRESS.test(setting ?? "");
    const to = from && !isForPages ? this.behind(finding.to, from) : undefined;
    const spelt = finding.to.host ?? finding.to.setting ?? "";
    return from && to && from !== to ? { file: finding.file, from, to, spelt, owner: finding.owner } : undefined;
  }

  /** Where a request may end, with the address that it has there: the service that it names, then what that passes it to. */
  destinationsOf({ url, baseFrom, file }: Placed<Request>): { service: string; url: string; isNamed: boolean }[] {
    const { host, segments, hasUnknownBase } = addressOf(url);
    const caller = this.of(file);
    const named = this.behind({ host: innerHost(host) }, caller) ?? this.behind({ setting: baseFrom?.name }, caller);
    if (!named && host && host !== "localhost" && !baseFrom) return [];
    const path = `/${segments.join("/")}/`;
    const rules = (this.rules.get(repositoryOf(named ?? file)) ?? [])
      .filter(
        (rule) =>
          path.startsWith(`${rule.prefix.replace(/\/$/, "")}/`) &&
          (named ? this.ownerOf(rule) === named : rule.prefix.length > 1),
      )
      .sort((a, b) => b.prefix.length - a.prefix.length);
    const passedOn = rules.flatMap(({ to, prefix, replacement = prefix, file: place }) => {
      const service = this.behind(to, this.of(place));
      return service ? { service, url: `${replacement}/${path.slice(prefix.length)}`, isNamed: true } : [];
    });
    // A page's request goes first to the server that the page came from.
    const first = named
      ? { service: named, url, isNamed: true }
      : { service: caller, url: hasUnknownBase ? path : url, isNamed: false };
    return named || passedOn.length > 0 ? [first, ...passedOn] : [];
  }

  /** A repository of several services has its own `grafana` or `db`, and never means a folder of another. */
  private fitting(name: string, repository: string): { folder: string }[] {
    const isSystem = [...this.folders].some((folder) => folder.startsWith(`${repository}/`));
    const named = this.byName.get(plain(name)) ?? [];
    return named.filter(({ folder }) => !isSystem || !folder.includes("/") || repositoryOf(folder) === repository);
  }

  private ownerOf({ owner, file }: Placed<Address | ProxyRule>): string | undefined {
    if (owner === "") return undefined;
    return owner === undefined ? this.of(file) : this.named(owner, repositoryOf(file));
  }

  private named(name: string, repository: string): string | undefined {
    const key = `${repository} ${name.toLowerCase()}`;
    if (this.known.has(key)) return this.known.get(key);
    // Names that stand for each other lead nowhere.
    this.known.set(key, undefined);
    const fitting = this.fitting(name, repository).map(({ folder }) => folder);
    const isOwn = (folder: string) => repositoryOf(folder) === repository;
    const own = [...this.folders].filter(isOwn);
    const meanings = this.aliases.get(key)?.flatMap(({ means, isImage }) => {
      const byImage = isImage ? [...own, repository].filter((folder) => endsWithWords(means, lastName(folder))) : [];
      return only(byImage) ?? (means === name ? undefined : this.named(means, repository)) ?? [];
    });
    const guessed = () => only(own.filter((folder) => endsWithWords(lastName(folder), name))) ?? only(fitting);
    const service =
      only(meanings ?? []) ?? only(fitting.filter(isOwn)) ?? (meanings && fitting.length === 0 ? undefined : guessed());
    this.known.set(key, service);
    return service;
  }
}
