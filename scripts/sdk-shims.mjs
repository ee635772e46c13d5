// Stands in for parts of the MCP SDKs that are not used and dear to load. Those are their internals, so package.json
// pins the SDKs' versions: read their `_shims` and `server/sse.js` before raising one.

// The 2.x SDK's Node shims, which would load Ajv at every start. See src/base/mcp-server.ts.
export { default as process } from "node:process";
export const DefaultJsonSchemaValidator = undefined;
export const CORS_IS_POSSIBLE = false;

// `raw-body` with its tables of encodings, for the 1.x SDK's SSE transport. src/server/mcp/http-sse.ts reads the bodies.
export default undefined;
