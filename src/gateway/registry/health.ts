import type { Database } from "../../base/sqlite.ts";
import type { Health } from "./state.ts";

const SILENT_AFTER_MS = 90_000;
/** Other processes report too, so what this one last wrote holds only for so long. */
const REMEMBER_MS = 5000;

interface HealthRow {
  status: "ok" | "failing" | null;
  detail: string | null;
  since: string | null;
  beat: string | null;
}

/** How each upstream did when it was last used. It is no part of a server's versions. */
export class HealthLog {
  readonly #reported = new Map<string, { status: string; at: number }>();

  constructor(private readonly db: Database) {}

  of(server: string, now = Date.now()): Health {
    const { status, detail, since, beat } = this.#row(server) ?? {};
    if (beat && now - Date.parse(beat) > SILENT_AFTER_MS) return { status: "silent", since: beat };
    return { status: status ?? "unknown", ...(detail && { detail }), ...(since && { since }) };
  }

  report(server: string, status: "ok" | "failing", detail = ""): void {
    const last = this.#reported.get(server);
    if (last?.status === status && Date.now() - last.at < REMEMBER_MS) return;
    this.#reported.set(server, { status, at: Date.now() });
    try {
      const row = this.#row(server);
      if (row?.status === status && row.detail === detail) return;
      const since = (row?.status === status && row.since) || new Date().toISOString();
      this.db.run(
        `INSERT INTO health (server, status, detail, since) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET status = excluded.status, detail = excluded.detail, since = excluded.since`,
        ...[server, status, detail, since],
      );
    } catch {
      // A full disk must not turn a call that was made into one that failed.
    }
  }

  heartbeat(server: string, time = new Date()): void {
    const sql = "INSERT INTO health (server, beat) VALUES (?, ?) ON CONFLICT DO UPDATE SET beat = excluded.beat";
    this.db.run(sql, server, time.toISOString());
  }

  #row(server: string): HealthRow | undefined {
    return this.db.get("SELECT status, detail, since, beat FROM health WHERE server = ?", server);
  }
}
