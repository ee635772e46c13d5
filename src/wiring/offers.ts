// What files that no language reads say to the code that is being linked: the topic that a setting names, the fields of
// a message. Each key is a lookup of its own, so an edit relinks only the files that asked for what it changed.
import { best, groupBy, nearness } from "../base/collections.ts";
import type { FileFacts, Workspace } from "../languages/facts.ts";
import { listingKey } from "../languages/keys.ts";
import type { Project } from "../languages/linking/model.ts";
import { repositoryOf } from "../languages/linking/project.ts";
import { type Finding, HOLE, type NamedUse, type Offered, type Setting } from "./findings.ts";
import { thingKey } from "./thing-names.ts";
import { plainName } from "./toolkit/hosts.ts";
import { endingKey, NAMES_A_TOPIC } from "./toolkit/setting-names.ts";
import { addressKey, variableKey } from "./toolkit/settings.ts";

/** What is left of `QUEUE_URL` or `app.kafka.topic`: each service may mean another by it. */
const SAYS_NOTHING =
  /app|aws|sqs|sns|kafka|rabbit(mq)?|amqp|nats|redis|pubsub|topics?|queues?|channel|subject|exchange|routing|key|consumer?|producer?|source|sink|target|default|name|url|arn|id|(in|out)(put|bound)?|[^a-z]/gi;

const listingOf = (key: string) => `offered ${key}`;
const withdrawalOf = (key: string) => listingKey(`withdrawn ${key}`);

function offersOf(facts: FileFacts | undefined): Map<string, { value: string }[]> {
  const offers = ((facts?.findings ?? []) as Finding[]).filter((finding) => finding.kind === "offer");
  return groupBy(offers, ({ key }) => key);
}

export const offerListings = (facts: FileFacts): string[] => [...offersOf(facts).keys()].map(listingOf);

export function changedOffers(before: FileFacts | undefined, after: FileFacts | undefined): number[] {
  const old = offersOf(before);
  const fresh = offersOf(after);
  const changed = [...new Set([...old.keys(), ...fresh.keys()])].filter(
    (key) => JSON.stringify(old.get(key)) !== JSON.stringify(fresh.get(key)),
  );
  return [
    ...changed.map((key) => listingKey(listingOf(key))),
    ...changed.filter((key) => !fresh.has(key)).map(withdrawalOf),
  ];
}

export class Offers {
  private readonly byFile = new Map<string, Map<string, { value: string }[]>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly project: Project,
  ) {}

  under(key: string): Offered[] {
    return this.project.listed(listingOf(key)).flatMap((path) => {
      const offers = this.byFile.get(path) ?? offersOf(this.workspace.facts(path));
      this.byFile.set(path, offers);
      return (offers.get(key) ?? []).map(({ value }) => ({ path, value }));
    });
  }

  /** A further file under the key relinks nothing. */
  hasAny(key: string): boolean {
    if (this.workspace.listed(listingOf(key)).length === 0) return this.under(key).length > 0;
    this.project.tracker.lookUp(withdrawalOf(key));
    return true;
  }

  /** A use, with what the repository's settings say about it. */
  settled(use: NamedUse, file: string): NamedUse[] {
    return use.thing === "config" ? [use, ...this.variablesBehind(use, file)] : this.topicsNamed(use, file);
  }

  /** The settings that hold an address, among those that a file of the JVM reads by name or as a whole section. */
  addressesAmong(read: readonly string[], file: string): string[] {
    if (!/\.(java|kt)$/.test(file)) return [];
    // A class that is bound to a section reads no more of it than its fields.
    const sections = new Set(
      read.flatMap((name) => [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index))),
    );
    return read.flatMap((name) =>
      sections.has(name) ? [] : this.near(addressKey(name), file).map(({ value }) => value),
    );
  }

  private near(key: string, file: string): Offered[] {
    return this.under(key).filter(({ path }) => repositoryOf(path) === repositoryOf(file));
  }

  /** Spring and .NET take a variable for the key that it spells. The key's own value is then its default. */
  private variablesBehind(use: NamedUse, file: string): NamedUse[] {
    if (use.relation !== "reads" || !/\.(java|kt|cs|cshtml|razor)$/.test(file)) return [];
    const names = new Set(this.near(variableKey(use.name), file).map(({ value }) => value));
    return [...names].map((name) => ({ ...use, thing: "env", name, fallback: use.fallback ?? HOLE }));
  }

  /** Those that a deployment gives the file's own service, or else the nearest. */
  private valuesOf({ thing, name }: Setting, file: string): string[] {
    const folders = file.split("/").slice(1, -1).map(plainName);
    const keys = [thingKey(thing, name), ...(thing === "config" ? [endingKey(name)] : [])];
    const offered = keys.flatMap((key, rank) =>
      this.near(key, file).map(({ path, value }) => {
        const [topic = "", owner] = value.split(" ");
        return { path, topic, rank, isOwn: owner !== undefined && folders.includes(plainName(owner)) };
      }),
    );
    const fitting = best(offered, ({ isOwn, rank }) => Number(isOwn) * 2 - rank);
    return [...new Set(best(fitting, ({ path }) => nearness(path, file)).map(({ topic }) => topic))];
  }

  /** A topic that a setting names goes by the nearest value of that, by its default, or else by the setting's name. */
  private topicsNamed(use: NamedUse, file: string): NamedUse[] {
    const { nameFrom, name } = use;
    if (use.thing !== "topic" || !nameFrom || !NAMES_A_TOPIC.test(nameFrom.name)) return [use];
    const values = this.valuesOf(nameFrom, file);
    const possible = use.possible || values.length > 1 || undefined;
    const filled = (value: string) => (name.includes(HOLE) ? name.replace(HOLE, value) : value);
    if (values.length > 0) return values.map((value) => ({ ...use, name: filled(value), possible }));
    if (name !== HOLE) return [use];
    return [
      {
        ...use,
        name: `$${nameFrom.name}`,
        possible: possible || !nameFrom.name.replace(SAYS_NOTHING, "") || undefined,
      },
    ];
  }
}
