import type { ServerRow, ToolRow } from "../../api/gateway.ts";

export const KIND_NAMES = { openapi: "OpenAPI", grpc: "gRPC", thrift: "Thrift", mcp: "MCP" };

const HEALTH = {
  ok: ["good", "healthy"],
  failing: ["bad", "failing"],
  silent: ["warn", "silent"],
  unknown: ["plain", "not called yet"],
};

export function Health({ health }: Pick<ServerRow, "health">) {
  const [tone, label] = HEALTH[health.status];
  return (
    <span class={`dotted ${tone}`} title={health.detail}>
      {label}
    </span>
  );
}

export function Exposure({ enabled }: { enabled: boolean }) {
  return <span class={enabled ? "badge good" : "badge plain"}>{enabled ? "enabled" : "disabled"}</span>;
}

export function ToolMarks({ tool: { access, withheld, edited } }: { tool: ToolRow }) {
  return (
    <>
      <span class={access === "read" ? "badge plain" : "badge warn"}>{access}</span>
      {withheld && <span class="badge bad">withheld until its change is approved</span>}
      {edited && <span class="badge info">edited</span>}
    </>
  );
}
