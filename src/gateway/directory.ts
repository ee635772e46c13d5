import { objectOf } from "../base/json-values.ts";
import type { Access, Annotations, Operation } from "../idl/operation.ts";
import { replyShapeOf } from "../idl/tool-schema.ts";
import { FIELDS_SCHEMA } from "./fields.ts";
import type { GuardContext, Viewer } from "./guard/call.ts";
import { findTool, unknownServer, unknownTool } from "./guard/find-tool.ts";
import { mayCall } from "./guard/policy.ts";
import type { Catalog } from "./registry/catalog.ts";
import type { ServedServer, ServedTool } from "./registry/served.ts";
import type { Member } from "./registry/toolsets.ts";
import { partOfSchema, type SchemaPart } from "./schema-outline.ts";
import type { ToolSearch, Wish } from "./search/tool-search.ts";
import { shorten } from "./shorten.ts";

const MATCHES_NAMED = 3;

export interface ServerListing {
  name: string;
  description: string;
  tools: number;
  /** After a search: its tools that fit best. */
  matches?: string[];
}

export interface ToolListing {
  server: string;
  name: string;
  operation: string;
  access: Access;
  description: string;
}

export interface ToolsetListing {
  name: string;
  /** `name` is the toolset's, and `tool` the server's. */
  tools: (ToolListing & { tool: string })[];
}

export interface SearchOptions {
  server?: string;
  limit: number;
  /** Words that the caller guesses the tool is described in. */
  terms?: readonly string[];
}

export interface ToolSchema extends ToolListing, SchemaPart {
  /** The fields of its reply, where its definition names them. */
  returns?: string;
  annotations: Annotations;
  _meta?: Operation["_meta"];
}

/** The gateway as one viewer sees it: what they may not call, they can neither list nor find. */
export class Directory {
  #search: Promise<ToolSearch> | undefined;

  constructor(
    private readonly context: GuardContext,
    private readonly catalog: Catalog,
    private readonly members: () => ReadonlyMap<string, ReadonlyMap<string, Member>>,
  ) {}

  /** Undefined unless it is enabled. */
  served(name: string): ServedServer | undefined {
    return this.catalog.served(name);
  }

  /** A toolset's enabled tools by the names that it gives them, whoever may call them. */
  toolset(name: string): Map<string, { server: ServedServer; tool: ServedTool }> | undefined {
    const members = this.members().get(name);
    const served = [...(members ?? [])].flatMap(([exposed, member]) => {
      const server = this.catalog.served(member.server);
      const tool = server?.tools.get(member.tool);
      return server && tool ? [[exposed, { server, tool }] as const] : [];
    });
    return members && new Map(served);
  }

  /** Which tool a toolset means by a name, enabled or not, so that the guard gives the true reason for a refusal. */
  member(toolset: string, name: string): Member | undefined {
    return this.members().get(toolset)?.get(name);
  }

  /** Those in which the viewer may call something. */
  toolsets(viewer: Viewer): ToolsetListing[] {
    return [...this.members().keys()].flatMap((toolset) => {
      const tools = [...(this.toolset(toolset) ?? [])]
        .filter(([, { server, tool }]) => this.mayCall(viewer, server.name, tool))
        .map(([name, { server, tool }]) => ({ ...listingOf(server, tool), name, tool: tool.name }));
      return tools.length > 0 ? { name: toolset, tools } : [];
    });
  }

  mayCall(viewer: Viewer, server: string, tool: Pick<ServedTool, "name" | "access">): boolean {
    return mayCall(this.context.settings().policy, viewer, server, tool);
  }

  callable(viewer: Viewer, server: ServedServer, policy = this.context.settings().policy): ServedTool[] {
    return [...server.tools.values()].filter((tool) => mayCall(policy, viewer, server.name, tool));
  }

  servers(viewer: Viewer): ServerListing[] {
    return this.#listServers(viewer, this.catalog.all());
  }

  /** Of one server or of all. Descriptions are shortened. */
  tools(viewer: Viewer, server?: string): ToolListing[] {
    const { policy } = this.context.settings();
    return this.#scope(viewer, server).flatMap((served) =>
      this.callable(viewer, served, policy).map((tool) => listingOf(served, tool)),
    );
  }

  /** Best first. */
  async search(viewer: Viewer, query: string, { server, limit, terms }: SearchOptions): Promise<ToolListing[]> {
    const hits = await this.#find(viewer, { query, terms }, this.#scope(viewer, server), limit);
    return hits.map((hit) => listingOf(hit.server, hit.tool));
  }

  /** The servers whose name, description or tools fit the query, best first. */
  async searchServers(
    viewer: Viewer,
    query: string,
    limit: number,
    terms?: readonly string[],
  ): Promise<ServerListing[]> {
    const matches = new Map<ServedServer, string[]>();
    const named = this.catalog.served(query.trim().toLowerCase());
    if (named) matches.set(named, []);
    const hits = await this.#find(viewer, { query, terms }, this.catalog.all(), limit * MATCHES_NAMED, MATCHES_NAMED);
    for (const { server, tool } of hits) {
      matches.set(server, [...(matches.get(server) ?? []), tool.name]);
    }
    return [...matches]
      .slice(0, limit)
      .flatMap(([server, names]) =>
        this.#listServers(viewer, [server]).map((listing) => ({ ...listing, matches: names })),
      );
  }

  /** `wanted` is a tool's name, which `#` and the path of a part may follow. */
  schema(viewer: Viewer, serverName: string, wanted: string): ToolSchema {
    const [toolName = "", path = ""] = wanted.split(/#(.*)/s);
    const lookup = { ...viewer, serverName, toolName };
    const { server, tool } = findTool(this.context, lookup);
    if (!this.mayCall(viewer, serverName, tool)) throw unknownTool(this.context, lookup, server);
    const whole = published(tool);
    const shown = partOfSchema(toolName, whole.inputSchema, path);
    if (shown.part) return { ...listingOf(server, tool), annotations: whole.annotations, ...shown };
    const { reply, binding } = tool.definition();
    const returns = reply?.shape ?? replyShapeOf(objectOf(binding).outputSchema);
    return { ...listingOf(server, tool), ...whole, ...shown, ...(returns && { returns }) };
  }

  #listServers(viewer: Viewer, servers: readonly ServedServer[]): ServerListing[] {
    const { policy } = this.context.settings();
    return servers.flatMap((server) => {
      const tools = this.callable(viewer, server, policy).length;
      return tools > 0 ? { name: server.name, description: shorten(server.description), tools } : [];
    });
  }

  #scope(viewer: Viewer, name: string | undefined): readonly ServedServer[] {
    if (name === undefined) return this.catalog.all();
    const server = this.catalog.served(name);
    if (!server) throw unknownServer(name, this.context.serverNames(viewer));
    return [server];
  }

  async #find(viewer: Viewer, wish: Wish, servers: readonly ServedServer[], limit: number, perServer = limit) {
    this.#search ??= import("./search/tool-search.ts").then(({ ToolSearch }) => new ToolSearch(this.context.home));
    const settings = this.context.settings();
    const allows = (server: ServedServer, tool: ServedTool) => mayCall(settings.policy, viewer, server.name, tool);
    return (await this.#search).find(settings, wish, { servers, allows, limit, perServer });
  }
}

/** What clients are told of a tool. It has no `outputSchema`, which projection would break. */
export function published(tool: ServedTool): Pick<ToolSchema, "description" | "inputSchema" | "annotations" | "_meta"> {
  const { description, inputSchema, annotations, access, _meta } = tool.definition();
  return {
    description,
    inputSchema: { ...inputSchema, properties: { ...inputSchema.properties, _fields: FIELDS_SCHEMA } },
    annotations: { ...annotations, readOnlyHint: access === "read" },
    ...(_meta && { _meta }),
  };
}

function listingOf(server: ServedServer, { name, operation, access, description }: ServedTool): ToolListing {
  return { server: server.name, name, operation, access, description: shorten(description) };
}
