// Finds the deployables, and the one that an address leads to: by its name in compose, Kubernetes or Spring, by the
// value or else the name of a setting, by its port, and through the rules of proxies.
import { best, groupBy } from "../../base/collections.ts";
import { foldersAbove, repositoryOf } from "../../languages/linking/project.ts";
import { type Address, ASKS, type Destination, type HostName, type ProxyRule, type Request } from "../findings.ts";
import { innerHost, plainName as plain, wordsOf } from "../toolkit/hosts.ts";
import { ADDRESS_SETTING } from "../toolkit/setting-names.ts";
import { addressOf } from "./paths.ts";
import type { Placed } from "./routes.ts";

const LONGEST_CHAIN = 4;
const BUNDLER_PREFIX = /^(\w+_PUBLIC|REACT_APP|VUE_APP|VITE|PUBLIC|app|services?|clients?)[_.:]+/;
/** The words of a name that do not say which service is meant. */
const FILLER =
  /^(ur[li]|addr(ess)?|host(name)?|endpoint|base|path|api|(micro)?services?|svc|srv|ms|server|grpc|http|internal)$/;
/** A port that a deployment gives to a program from elsewhere. */
const STRANGER = "";

const endsWithWords = (name: string, ending: string) =>
  `-${wordsOf(name).join("-")}`.endsWith(`-${wordsOf(ending).join("-")}`);
export const lastName = (folder: string) => folder.slice(folder.lastIndexOf("/") + 1);
const only = (folders: readonly string[]) => (new Set(folders).size === 1 ? folders[0] : undefined);

/** A service that a request may end in, and the address that it has there. */
export interface End {
  service: string;
  url: string;
  isNamed: boolean;
  /** Only the name of a setting or a port leads there. */
  isGuess?: boolean;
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
    const deployed = new Set(
      findings.flatMap((one) =>
        (one.kind === "deployable" || one.kind === "host") && one.name
          ? `${repositoryOf(one.file)} ${plain(one.name)}`
          : [],
      ),
    );
    const built = findings
      .filter((finding) => finding.kind === "deployable")
      .filter(({ role }) => role !== "example")
      .filter(
        ({ needsName, folder }) => !needsName || deployed.has(`${repositoryOf(folder)} ${plain(lastName(folder))}`),
      );
    // compose builds `cart` from the whole repository, and its Dockerfile says that `cmd/cart` is meant.
    const deployables = built.filter(({ folder, name, startsServer, file }) => {
      const isMeant = (inner: string) =>
        name
          ? plain(lastName(inner)) === plain(name)
          : startsServer && !folder.includes("/") && file.startsWith(`${inner}/`);
      return !built.some((inner) => inner.folder.startsWith(`${folder}/`) && isMeant(inner.folder));
    });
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
  behind({ host, setting, port }: Destination, caller: string, steps = LONGEST_CHAIN): string | undefined {
    const repository = repositoryOf(caller);
    if (host) return this.named(host, repository);
    const values = setting && steps > 0 ? this.valuesOf(setting, caller) : [];
    const hosts = values.filter(({ host }) => host);
    if (hosts.length > 0) return only(hosts.flatMap((to) => this.behind(to, caller) ?? []));
    const passedOn = only(values.flatMap((to) => (to.setting && this.behind(to, caller, steps - 1)) || []));
    if (passedOn) return passedOn;
    const ports = [port, ...values.map((to) => to.port)].filter((one) => one !== undefined);
    const listener = only(ports.flatMap((one) => this.listenersAt(one, repository)));
    if (listener === STRANGER) return undefined;
    return (setting && this.namedBySetting(setting, repository, ports.length > 0)) || listener;
  }

  /** What the caller is given for a setting, or else what anyone in its repository is. */
  valuesOf(setting: string, caller: string): Destination[] {
    const values = this.holdersOf(setting, repositoryOf(caller));
    const telling = best(values, ({ to }) => Number(Boolean(to.host)));
    const own = values.filter((value) => this.ownerOf(value) === caller);
    // Its own default of `localhost` gives way to what a deployment has for all.
    const isOverridden = own.every(({ to }) => !to.host && !to.setting) && telling.some(({ owner }) => owner === "");
    return (own.length > 0 && !isOverridden ? own : telling).map(({ to }) => to);
  }

  holdersOf(setting: string, repository: string): Placed<Address>[] {
    return (this.settings.get(plain(setting)) ?? []).filter(
      ({ file, to }) => repositoryOf(file) === repository && to.setting !== setting,
    );
  }

  /** The service that a request is sent to first. */
  aimOf({ url, baseFrom, file }: Placed<Request>): { service: string; isGuess: boolean } | undefined {
    const caller = this.of(file);
    const byHost = this.behind({ host: innerHost(addressOf(url).host) }, caller);
    const port = /^\w+:\/\/(?:localhost|127\.0\.0\.1):(\d+)/.exec(url)?.[1];
    const values = baseFrom ? this.valuesOf(baseFrom.name, caller) : [];
    const bySetting = this.behind({ setting: baseFrom?.name, port }, caller);
    // A host in the code is only a default.
    const service = values.length > 0 ? (bySetting ?? byHost) : (byHost ?? bySetting);
    return service ? { service, isGuess: service !== byHost && !values.some(({ host }) => host) } : undefined;
  }

  /** Where a request may end: in the service that it names, then in what that passes it to. */
  endsOf(request: Placed<Request>): End[] {
    const { url, baseFrom, file } = request;
    const { host, segments, hasUnknownBase } = addressOf(url);
    const caller = this.of(file);
    const aim = this.aimOf(request);
    if (!aim && host && host !== "localhost" && !baseFrom) return [];
    const path = `/${segments.join("/")}/`;
    // The setting's value may hold the start of the path.
    const base = baseFrom && only(this.valuesOf(baseFrom.name, caller).flatMap((to) => to.path ?? []));
    const based = base ? [`${base.replace(/\/$/, "")}${path}`] : [];
    const passedOn = [...based, path].flatMap((one) =>
      this.passedOn(one, repositoryOf(aim?.service ?? file), aim?.service),
    );
    if (aim) return [...[...based, url].map((one) => ({ ...aim, url: one, isNamed: true })), ...passedOn];
    // A page's request goes first to the server that the page came from.
    return passedOn.length > 0
      ? [{ service: caller, url: hasUnknownBase ? path : url, isNamed: false }, ...passedOn]
      : [];
  }

  /** Where one proxy, or else any of the repository, sends a path. */
  private passedOn(path: string, repository: string, proxy: string | undefined): End[] {
    const rules = (this.rules.get(repository) ?? [])
      .filter(
        (rule) =>
          path.startsWith(`${rule.prefix.replace(/\/$/, "")}/`) &&
          (proxy ? this.ownerOf(rule) === proxy : rule.prefix.length > 1),
      )
      .sort((a, b) => b.prefix.length - a.prefix.length);
    return rules.flatMap(({ to, prefix, replacement = prefix, file }) => {
      const service = this.behind(to, this.of(file));
      return service ? { service, url: `${replacement}/${path.slice(prefix.length)}`, isNamed: true } : [];
    });
  }

  private listenersAt(port: string, repository: string): string[] {
    return (this.aliases.get(`${repository} :${port}`) ?? []).map(({ means, file }) =>
      means ? (this.named(means, repository) ?? STRANGER) : this.of(file),
    );
  }

  /** `CART_ADDR` means `cart`. So does `Urls:CartApi` or `shop.cart.url`, if it is known to hold no vendor's address. */
  private namedBySetting(setting: string, repository: string, isNear: boolean): string | undefined {
    const name = setting.replace(BUNDLER_PREFIX, "");
    const stem = ADDRESS_SETTING.exec(name)?.[1];
    const fitting = (stem ? this.fitting(stem, repository) : []).map(({ folder }) => folder);
    if (fitting.length > 0) return only(best(fitting, (folder) => Number(repositoryOf(folder) === repository)));
    if (!isNear && !(stem && (!/[.:]/.test(name) || /service|client/i.test(setting)))) return undefined;
    const telling = (words: string[]) => plain(words.filter((word) => !FILLER.test(word)).join("-"));
    const meant = name
      .split(/[.:]|__/)
      .map(wordsOf)
      .map(telling)
      .findLast(Boolean);
    const own = [...this.folders].filter((folder) => folder.startsWith(`${repository}/`));
    const names = own.map((folder) => wordsOf(lastName(folder)));
    // The name of the product, as in `Shop.Cart.Api`.
    const brand = (words: string[]) =>
      words.findIndex(
        (_, at) => names.filter((other) => other[at] === words[at]).length <= Math.max(1, own.length / 2),
      );
    return only(own.filter((_, at) => meant && telling(names[at]?.slice(brand(names[at] ?? [])) ?? []) === meant));
  }

  /** A repository of several services has its own `grafana` or `db`, and never means a folder of another. */
  private fitting(name: string, repository: string): { folder: string }[] {
    const isSystem = [...this.folders].some((folder) => folder.startsWith(`${repository}/`));
    const named = this.byName.get(plain(name)) ?? [];
    return named.filter(({ folder }) => !isSystem || !folder.includes("/") || repositoryOf(folder) === repository);
  }

  ownerOf({ owner, file }: Placed<Address | ProxyRule>): string | undefined {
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
