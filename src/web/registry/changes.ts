import type { ServerRow } from "../../api/gateway.ts";
import { post } from "../api/client.ts";

export const change = (server: string, action: string, body: object) => post(`registry/${server}/${action}`, body);

/** Without tools, the server as a whole. */
export function setEnabled({ name, version }: ServerRow, tools: readonly string[], enabled: boolean) {
  return enabled ? change(name, "enable", { tools, seen: version }) : change(name, "disable", { tools });
}
