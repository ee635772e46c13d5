import { Server, type ServerOptions } from "@modelcontextprotocol/server";
import { VERSION } from "./installation.ts";

/** The SDK validates only the answers to elicitation with this, and would build an Ajv for each server. */
const NO_ELICITATION: ServerOptions["jsonSchemaValidator"] = {
  getValidator: () => () => ({ valid: false, data: undefined, errorMessage: "loregate does not elicit." }),
};

/** The SDK's low-level server, cheap enough to make for each request. */
export function newMcpServer(name: string, options: ServerOptions): Server {
  return new Server({ name, version: VERSION }, { jsonSchemaValidator: NO_ELICITATION, ...options });
}
