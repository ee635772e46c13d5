import { VERSION } from "../base/installation.ts";
import { listTools } from "../tools/listing.ts";

export const MANIFEST_PATH = ".well-known/mcp/tools";

/** What the knowledge server offers, for a reader that does not speak MCP. */
export function manifestText(): string {
  const transports = [
    { type: "stdio", command: "loregate", args: ["stdio"] },
    { type: "streamable-http", path: "/mcp" },
    { type: "sse", path: "/sse" },
  ];
  return `${JSON.stringify({ name: "loregate", version: VERSION, transports, tools: listTools() }, null, 2)}\n`;
}
