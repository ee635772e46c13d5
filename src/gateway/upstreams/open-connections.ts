import { LoregateError } from "../../base/errors.ts";

export interface CountedConnection {
  /** The caller who caused it. */
  readonly holder: string;
  readonly usedAt: number;
  readonly isIdle: boolean;
  close(): Promise<void>;
}

/** The connections to all MCP servers, which `limits.upstream_connections` bounds. */
export class OpenConnections extends Set<CountedConnection> {
  /** Ends an idle one of whoever holds the most, so that one caller's many sessions cost nobody else their state. */
  makeRoom(limit: number): void {
    while (this.size >= limit) {
      const held = new Map<string, number>();
      for (const { holder } of this) held.set(holder, (held.get(holder) ?? 0) + 1);
      const [least] = [...this]
        .filter(({ isIdle }) => isIdle)
        .sort((a, b) => (held.get(b.holder) ?? 0) - (held.get(a.holder) ?? 0) || a.usedAt - b.usedAt);
      if (!least) {
        const message = `All ${this.size} connections to MCP servers are in use (limits.upstream_connections).`;
        throw new LoregateError("upstream_busy", message, "Nothing was sent. Call again later, or raise the limit.");
      }
      this.delete(least);
      void least.close();
    }
  }
}
