import type { Server, Transport } from "@modelcontextprotocol/server";
import type { Caller } from "../../base/caller.ts";
import type { Setting } from "../../gateway/serve/conversation.ts";
import type { Request } from "../../gateway/serve/methods.ts";

export interface Access {
  /** In a session, as its latest request showed them. */
  caller: Caller;
  /** `?access=read` or `--read-only`. */
  readonly readOnly: boolean;
}

/** Something that is served over MCP, whatever the transport: the eight tools, Omni, or a registered server. */
export interface Endpoint {
  /** The first segment of its routes. The eight tools have none. */
  readonly name?: string;
  /** A new server for one connection or, in the stateless protocol, for one request. */
  open(access: Access): Server;
  /** For the gateway's, where a `Conversation` answers most requests in that server's place. */
  readonly gateway?: {
    takes(message: unknown): message is Request;
    converse(transport: Transport, setting: Setting): void;
    /** Whether it goes to an upstream connection that is the session's own. */
    isBoundToSession(message: unknown): boolean;
  };
  /** Calls back whenever its lists may have changed, until the function that it returns is called. */
  onChange?(listener: () => void): () => void;
}

export type FindEndpoint = (name: string | undefined, access: Access) => Endpoint;

/** Opens a server for a connection that stays, and tells its client when a list changes. */
export function openConnection(endpoint: Endpoint, access: Access, onClose?: () => void): Server {
  const server = endpoint.open(access);
  const unsubscribe = endpoint.onChange?.(() => {
    const { tools, resources, prompts } = server.getCapabilities();
    // A client that is gone needs no news.
    void Promise.allSettled([
      tools?.listChanged && server.sendToolListChanged(),
      resources?.listChanged && server.sendResourceListChanged(),
      prompts?.listChanged && server.sendPromptListChanged(),
    ]);
  });
  const earlier = server.onclose;
  server.onclose = () => {
    unsubscribe?.();
    earlier?.();
    onClose?.();
  };
  return server;
}
