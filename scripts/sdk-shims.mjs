// Stands in for the MCP server SDK's Node shims, which would load Ajv at every start. See src/base/mcp-server.ts.
export { default as process } from "node:process";
export const DefaultJsonSchemaValidator = undefined;
