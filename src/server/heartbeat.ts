import { LoregateError } from "../base/errors.ts";
import { objectOf } from "../base/json-values.ts";
import type { Heartbeats } from "../crawler/heartbeat.ts";
import { readJson } from "./http/body.ts";
import type { App, Services } from "./http/context.ts";

export function heartbeatRoute(app: App, { gateway, settings }: Services): void {
  let heartbeats: Promise<Heartbeats> | undefined;
  app.post("/api/heartbeat", async (c) => {
    if (c.get("caller").id === "anonymous") {
      const hint = "Send `Authorization: Bearer TOKEN`, from `loregate token create NAME --kind service`.";
      throw new LoregateError("unauthenticated", "A heartbeat needs a service's token.", hint);
    }
    const { name, url } = objectOf(await readJson(c, settings.current.limits));
    if (typeof name !== "string" || typeof url !== "string") {
      const hint = 'Send {"name": "billing", "url": "http://billing.internal:8000/mcp"}.';
      throw new LoregateError("invalid_arguments", "A heartbeat has a name and a url.", hint);
    }
    heartbeats ??= import("../crawler/heartbeat.ts").then(({ Heartbeats }) => new Heartbeats(gateway));
    return c.json(await (await heartbeats).beat(c.get("caller"), name, url));
  });
}
