// The address of every view.
import type { Link } from "../api/knowledge.ts";

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value ? [[key, String(value)]] : []));
  const search = new URLSearchParams(given).toString().replaceAll("%2F", "/").replaceAll("%3A", ":");
  return search ? `${path}?${search}` : path;
}

export const encodePath = (path: string) => path.split("/").map(encodeURIComponent).join("/");
export const lastName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const lineRange = (first?: number, last = first) => (last === first ? String(first ?? "") : `${first}-${last}`);
/** The tools know no overload by the hash that tells it apart in an address. They offer all. */
export const asToolTarget = (target: string) => target.replace(/~[0-9a-f]{6}$/, "");

const THING = /^[^/#]+#(env|config|table|column|topic|field):/;

const under = (view: string) => (path: string, query?: Query) =>
  withQuery(path ? `/app/${view}/${encodePath(path)}` : `/app/${view}`, query);

export const addressOf = {
  page: (id: string, query?: Query) => (id === "." ? withQuery("/", query) : under("wiki")(id, query)),
  decision: under("decisions"),
  source: under("source"),
  server: under("registry"),
  tool: (server: string, tool: string) => under("registry")(`${server}/${tool}`),
  /** The entries of exactly this server, or of this tool of it. */
  audit: (server: string, tool?: string) =>
    withQuery("/app/audit", { server: `"${server}"`, tool: tool && `"${tool}"` }),
  map: (query: { open?: string; within?: string; select?: string }) => withQuery("/app/map", query),
  search: (q: string, source?: string) => withQuery("/app/search", { q, in: source }),
  playground: (tool: string, args?: object) => under("playground")(tool, { args: args && JSON.stringify(args) }),
  /** The definition, with its callers beside it. A table or the like lies in no one file, and has its own view. */
  symbol: ({ path, target }: { path: string; target: string }): string =>
    THING.test(target) ? addressOf.thing(target) : under("source")(path, { symbol: target }),
  thing: (target: string) => withQuery("/app/names", { target }),
  system: (query: { repo?: string; select?: string; from?: string; to?: string }) => withQuery("/app/system", query),
  flow: (from: string, repo?: string) => withQuery("/app/flow", { from, repo }),
  changes: (query: { repo: string; worktree?: string; range?: string }) => withQuery("/app/changes", query),
  notes: (on?: string) => withQuery("/app/notes", { on }),
};

export function addressOfLink(link: Link): string {
  if (link.kind === "page") return addressOf.page(link.id);
  if (link.kind === "decision") return addressOf.decision(link.path);
  if (link.kind === "source") return addressOf.source(link.path, { at: lineRange(link.first, link.last) });
  if (link.kind === "symbol") return addressOf.symbol(link);
  if (link.kind === "search") return addressOf.search(link.query, "code");
  return link.kind === "anchor" ? `#${encodeURIComponent(link.id)}` : link.url;
}
