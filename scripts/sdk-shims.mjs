// Stands in for the MCP SDK's Node shims, which would load Ajv at every start. See src/base/mcp-server.ts.
export { default as process } from "node:process";
export const DefaultJsonSchemaValidator = undefined;
export const CORS_IS_POSSIBLE = false;
