import type { Caller } from "../base/caller.ts";
import { asLoregateError, LoregateError } from "../base/errors.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { isSame, pendingOf } from "../gateway/registry/review.ts";
import { checkServerName, checkSource } from "../gateway/registry/rules.ts";
import { adapterFor } from "../gateway/upstreams/adapters.ts";
import { scrubber } from "../gateway/upstreams/credentials.ts";
import { withDeadline } from "../gateway/upstreams/deadline.ts";
import { scrubbedError } from "../gateway/upstreams/secrets.ts";
import type { Source } from "../gateway/upstreams/source.ts";

export interface HeartbeatAnswer {
  name: string;
  enabled: boolean;
  tools: number;
  pending: number;
  /** The error code, when its tools could not be read. `registry show` has the message. */
  problem?: string;
}

/** Takes in native servers that announce themselves. A name belongs to the service that first announced it. */
export class Heartbeats {
  readonly #reading = new Map<string, Promise<string | undefined>>();

  constructor(private readonly gateway: Gateway) {}

  async beat(caller: Caller, name: string, url: string): Promise<HeartbeatAnswer> {
    const { registry } = this.gateway;
    if (caller.kind !== "service") {
      const hint = "Make one with `loregate token create NAME --kind service`.";
      throw new LoregateError("forbidden", "A heartbeat needs a service's token.", hint);
    }
    const source: Source = { kind: "mcp", address: url, literal: true };
    checkServerName(name);
    checkSource({ ...source, address: URL.parse(url)?.href ?? "" });

    const by = { id: caller.id };
    const origin = `heartbeat of ${caller.id}`;
    registry.batch(() => {
      const known = registry.find(name);
      if (!known) registry.addRead(name, source, null, { by, origin, owner: caller.id, trusted: false });
      else if (known.state.origin !== origin) {
        throw new LoregateError(
          "already_exists",
          `"${name}" is the name of another server.`,
          "Announce this one by another name.",
        );
      } else if (!isSame(source, known.findings.source ?? known.state.discovered))
        registry.propose(name, { source }, by);
      registry.health.heartbeat(name);
    });

    const reading = this.#reading.get(name) ?? this.#read(name, by.id).finally(() => this.#reading.delete(name));
    this.#reading.set(name, reading);
    const problem = await reading;
    const record = registry.record(name);
    return {
      name,
      enabled: record.state.enabled,
      tools: record.state.tools.length,
      pending: pendingOf(record).length,
      problem,
    };
  }

  async #read(name: string, id: string): Promise<string | undefined> {
    const { registry, settings } = this.gateway;
    const { trusted, source } = registry.record(name).state;
    try {
      if (trusted) await registry.refresh(name, { id });
      else {
        // No credential goes to an address that no person has approved.
        const { limits } = settings.current;
        const adapter = await adapterFor("mcp");
        const bare: Source = { kind: "mcp", address: source.address };
        const read = await withDeadline(name, limits, undefined, (signal) =>
          adapter.read(bare, { headers: {}, limits, signal }),
        );
        if (isSame(source, registry.find(name)?.state.source)) registry.recordReading(name, read, { id });
        registry.health.report(name, "ok");
      }
      return undefined;
    } catch (error) {
      registry.health.report(name, "failing", scrubbedError(error, scrubber(source)).message);
      return asLoregateError(error).code;
    }
  }
}
