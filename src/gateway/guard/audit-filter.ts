import type { Value } from "./call-store.ts";

/** A call that waits for a person's word or for its client's answer is made again, and has not failed. */
export const HAS_FAILED = "outcome NOT IN ('ok', 'confirmation_required', 'input_required')";

export interface AuditFilter {
  since?: Date;
  until?: Date;
  /** Only these servers. An empty list gives nothing. */
  servers?: readonly string[];
  /** Only these servers, each from a time on, in milliseconds. */
  serversSince?: Readonly<Record<string, number>>;
  exceptServers?: readonly string[];
  caller?: string;
  tool?: string;
  /** Each is any part of the name, in any letter case. */
  serverPart?: string;
  callerPart?: string;
  toolPart?: string;
  /** An outcome, or `failed` for all that `HAS_FAILED`. */
  outcome?: string;
  kind?: "call" | "change";
  /** Only entries with a lower id: the next page of `newest`. */
  before?: number;
  /** Only entries with a higher id. */
  after?: number;
}

/** The names in a refused call are whatever its caller sent. */
export const nameOnRecord = (text: string) => text.slice(0, 300).replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/gu, "\uFFFD");

/** What follows WHERE, and its values. */
export function conditionOf(filter: AuditFilter, keptSince: number, isPostgres: boolean): [string, ...Value[]] {
  const { servers, serversSince, exceptServers, outcome } = filter;
  const name = (text: string | undefined) => text && nameOnRecord(text);
  const holds = (column: string, part: string | undefined): [string, Value | undefined] => {
    if (!part) return ["", undefined];
    const letters = [...nameOnRecord(part)].map((letter) => eitherCase(letter, isPostgres)).join("");
    return isPostgres ? [`${column} ~ ?`, letters] : [`${column} GLOB ?`, `*${letters}*`];
  };
  const byServer = (entries: [string, number][]) =>
    JSON.stringify(Object.fromEntries(entries.map(([server, time]) => [nameOnRecord(server), [time]])));
  const among = (names?: readonly string[]) => names && byServer(names.map((server) => [server, 0]));
  const conditions: [string, Value | undefined][] = [
    ["id > ?", filter.after],
    ["id < ?", filter.before],
    ["time >= ?", Math.floor(Math.max(filter.since?.getTime() ?? 0, keptSince))],
    ["time <= ?", filter.until?.getTime()],
    ["server IN (SELECT key FROM json_each(?))", among(servers)],
    ["server NOT IN (SELECT key FROM json_each(?))", among(exceptServers)],
    [
      "time >= (SELECT CAST(value ->> 0 AS BIGINT) FROM json_each(?) WHERE key = server)",
      serversSince && byServer(Object.entries(serversSince)),
    ],
    ["caller = ?", name(filter.caller)],
    ["tool = ?", name(filter.tool)],
    holds("server", filter.serverPart),
    holds("caller", filter.callerPart),
    holds("tool", filter.toolPart),
    ["kind = ?", filter.kind],
    ["outcome = ?", outcome === "failed" ? undefined : name(outcome)],
  ];
  const given = conditions.filter((condition): condition is [string, Value] => condition[1] !== undefined);
  const tests = [...given.map(([test]) => test), ...(outcome === "failed" ? [HAS_FAILED] : [])];
  return [tests.join(" AND "), ...given.map(([, value]) => value)];
}

/** A pattern for one letter. SQLite's own `lower` knows only ASCII, and PostgreSQL's depends on the locale. */
function eitherCase(letter: string, isPostgres: boolean): string {
  const forms = new Set([letter, letter.toLowerCase(), letter.toUpperCase()].filter((form) => [...form].length === 1));
  if (forms.size > 1) return `[${[...forms].join("")}]`;
  return isPostgres ? letter.replace(/[.*+?^${}()|[\]\\]/, "\\$&") : letter.replace(/[*?[]/, "[$&]");
}
