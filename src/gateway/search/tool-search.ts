import { setImmediate } from "node:timers/promises";
import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Scored } from "../../search/signals.ts";
import type { ServedServer, ServedTool } from "../registry/served.ts";
import { withAcronymsSpelled } from "./acronyms.ts";
import type { Card } from "./card.ts";
import { Corpus } from "./corpus.ts";
import { withLookups } from "./lookups.ts";
import { rank } from "./rank.ts";
import { readRequest, withGuesses } from "./request.ts";
import { ToolIndex } from "./tool-index.ts";
import { ToolVectors } from "./tool-vectors.ts";

const MOST_TERMS = 20;
const LONGEST_TERM = 200;

export interface Wish {
  query: string;
  terms?: readonly string[];
}

export interface Scope {
  servers: readonly ServedServer[];
  allows(server: ServedServer, tool: ServedTool): boolean;
  limit: number;
  perServer: number;
}

export interface ToolHit {
  server: ServedServer;
  tool: ServedTool;
  /** None for a tool that the query names. */
  ranking?: Scored;
}

/** Finds tools by what they do. Each server is indexed in memory when it is first searched, and again once it changes. */
export class ToolSearch {
  readonly #indexes = new WeakMap<ServedServer, ToolIndex>();
  /** By the list of all servers, which stays the same until one changes, or by a single server. */
  readonly #corpora = new WeakMap<object, Corpus>();
  readonly #vectors: ToolVectors;

  constructor(home: Home) {
    this.#vectors = new ToolVectors(home);
  }

  async find(settings: Settings, { query, terms = [] }: Wish, scope: Scope): Promise<ToolHit[]> {
    const { query_chars } = settings.limits;
    if (query.length > query_chars) {
      const message = `The query is longer than ${query_chars} characters (limits.query_chars).`;
      throw new LoregateError("limit_exceeded", message, "Say in a sentence what the tool should do.");
    }
    if (terms.length > MOST_TERMS || terms.some((term) => term.length > LONGEST_TERM)) {
      const message = `terms takes up to ${MOST_TERMS} words of up to ${LONGEST_TERM} characters.`;
      throw new LoregateError("invalid_arguments", message, "Send the likeliest ones.");
    }
    const indexes = await this.#indexesOf(scope.servers);
    const allows = (index: ToolIndex, card: Card) => scope.allows(index.server, card.tool);
    const field = { indexes, allows, near: await this.#vectors.nearest(settings, query, { indexes, allows }) };
    const request = withGuesses(readRequest(withAcronymsSpelled(query, indexes)), terms);
    const found = withLookups(rank(request, this.#corpusOf(scope.servers, indexes), field), request, field);
    const hits = [
      ...namedBy(query.trim(), scope),
      ...found.map((ranking) => ({ server: ranking.index.server, tool: ranking.card.tool, ranking })),
    ];

    const taken = new Map<ServedServer, Set<ServedTool>>();
    const isWanted = ({ server, tool }: ToolHit) => {
      const tools = taken.get(server) ?? new Set();
      taken.set(server, tools);
      return tools.size < scope.perServer && !tools.has(tool) && tools.add(tool);
    };
    return hits.filter(isWanted).slice(0, scope.limit);
  }

  #corpusOf(servers: readonly ServedServer[], indexes: readonly ToolIndex[]): Corpus {
    const key = servers.length === 1 ? (servers[0] as ServedServer) : servers;
    const corpus = this.#corpora.get(key) ?? new Corpus(indexes);
    this.#corpora.set(key, corpus);
    return corpus;
  }

  /** Hundreds of servers take a while, during which others' calls go on. */
  async #indexesOf(servers: readonly ServedServer[]): Promise<ToolIndex[]> {
    const indexes: ToolIndex[] = [];
    for (const server of servers) {
      if (!this.#indexes.has(server)) await setImmediate();
      const index = this.#indexes.get(server) ?? new ToolIndex(server);
      this.#indexes.set(server, index);
      indexes.push(index);
    }
    return indexes;
  }
}

/** The tools of which the query is the very name or operation. */
function namedBy(query: string, { servers, allows }: Scope): ToolHit[] {
  const hits: ToolHit[] = [];
  for (const server of servers) {
    for (const tool of server.tools.values()) {
      if ((tool.name === query || tool.operation === query) && allows(server, tool)) hits.push({ server, tool });
    }
  }
  return hits;
}
