import type { SystemLink, SystemNode, SystemView } from "../../../api/system.ts";
import { groupBy } from "../../../base/collections.ts";
import { LoregateError } from "../../../base/errors.ts";
import { counted } from "../../../base/words.ts";
import { type Catalog, targetOf } from "../../../graph/catalog.ts";
import { compareText, type GraphNode, isUnder } from "../../../graph/model.ts";
import type { Reading } from "../../../graph/reading.ts";
import { hasOwnCode, partsOf } from "../../../graph/system.ts";
import { unparsedLanguageOf } from "../../../languages/unparsed.ts";
import { totalsOf } from "../../../wiki/rows.ts";
import { lastName } from "../map/drawing.ts";
import { type Bundle, linksOfSystem, type Touch } from "./links.ts";

/** The only repository is opened unasked. */
export function openedRepository({ repos }: Catalog, asked?: string): string | undefined {
  if (!asked) return repos.length === 1 ? repos[0]?.name : undefined;
  if (repos.some(({ name }) => name === asked)) return asked;
  throw new LoregateError("not_found", `${asked} is no indexed repository.`, "Choose one on the map.");
}

const idOfBundle = ({ things }: Bundle) => targetOf(things[0] as GraphNode);

export function endsOf(bundle: Bundle, { part, does }: Touch): { from: string; to: string } {
  const id = idOfBundle(bundle);
  return does === "reads" || does === "subscribes" ? { from: id, to: part } : { from: part, to: id };
}

export function systemView({ catalog }: Reading, asked?: string): SystemView {
  const repo = openedRepository(catalog, asked);
  const { parts, calls, bundles } = linksOfSystem(catalog, repo);
  const sorted = (names: string[]) => [...new Set(names)].filter(Boolean).sort();
  const links = [
    ...calls.map(({ from, to, messages }): SystemLink => {
      return { from, to, does: "calls", names: sorted(messages.map(([, , via]) => via)) };
    }),
    ...bundles.flatMap((bundle) =>
      [...groupBy(bundle.touches, ({ part, does }) => `${does} ${part}`).values()].flatMap(([touch]) =>
        touch ? { ...endsOf(bundle, touch), does: touch.does, names: bundle.things.map(({ name }) => name) } : [],
      ),
    ),
  ];
  links.sort((a, b) => compareText(`${a.from}\0${a.to}`, `${b.from}\0${b.to}`));
  const linked = [
    ...calls.flatMap(({ from, to }) => [from, to]),
    ...bundles.flatMap(({ touches }) => touches.map(({ part }) => part)),
  ];
  const alone = parts.filter((part) => !linked.includes(part) && (part !== repo || parts.length === 1));
  const drawn = sorted([...linked, ...alone.filter((part) => !repo || hasOwnCode(catalog, part))]);
  const shortened = withoutSharedStart(drawn.filter((id) => id.includes("/")).map(lastName));
  const partNode = (id: string): SystemNode => {
    const isRepository = !id.includes("/") && id !== repo;
    const isSystem = isRepository && partsOf(catalog, id).length > 1;
    return {
      id,
      path: id,
      label: id.includes("/") ? shortened(lastName(id)) : id,
      kind: isRepository ? "repository" : "service",
      detail: isSystem ? "several services" : mainLanguageOf(catalog, id),
      role: repo && !isUnder(repo, id) ? "outside" : undefined,
    };
  };
  return { repo, nodes: [...drawn.map(partNode), ...bundles.map(bundleNode)], links };
}

function bundleNode(bundle: Bundle): SystemNode {
  const things = bundle.things.map((thing) => ({ name: thing.name, target: targetOf(thing) }));
  const { kind, name, signature } = bundle.things[0] as GraphNode;
  const names = things.map((thing) => thing.name).join(", ");
  const look =
    things.length === 1
      ? { label: name, detail: kind === "topic" && signature ? `topic · ${signature}` : kind }
      : { label: counted(things.length, kind), detail: names };
  return { id: idOfBundle(bundle), path: names, kind, things, ...look };
}

/** Where all are called `shop-…`, the rest of each name tells them apart. */
export function withoutSharedStart(names: readonly string[]): (name: string) => string {
  let start = names.length > 2 ? (/^.*[-_.]/.exec(names[0] ?? "")?.[0] ?? "") : "";
  while (names.some((name) => !name.startsWith(start))) start = start.replace(/[^-_.]*[-_.]$/, "");
  return (name) => name.slice(start.length) || name;
}

function mainLanguageOf(catalog: Catalog, folder: string): string {
  const manifests = new Set(catalog.manifests().map(({ id }) => id));
  const code = catalog.filesUnder(folder).filter(({ id, role }) => role === "own" && !manifests.has(id));
  const sizes = code.flatMap((file): [string, number][] => {
    const language = file.language ?? unparsedLanguageOf(file);
    return language ? [[language.toLowerCase(), file.lines]] : [];
  });
  const [[language] = []] = totalsOf(sizes);
  return language ?? counted(catalog.countUnder(folder), "file");
}
