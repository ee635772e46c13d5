import { once } from "node:events";
import { type Command, InvalidArgumentError } from "commander";
import { loadSettings } from "../../base/settings/load.ts";
import type { AuditFilter } from "../../gateway/guard/audit-filter.ts";
import { type AuditEntry, AuditLog, type AuditTotal } from "../../gateway/guard/audit-log.ts";
import { homeOf } from "../home-option.ts";
import { printable, table } from "../output.ts";
import { visibleJson } from "../visible-json.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const SHOWN_ARGUMENTS = 120;

interface Options {
  since?: Date;
  until?: Date;
  server?: string;
  tool?: string;
  caller?: string;
  outcome?: string;
  summary?: boolean;
  json?: boolean;
}

export default function audit(command: Command): void {
  command
    .description("print the gateway's calls, refusals and registry changes, oldest first")
    .option("--since <time>", "from a time ago (30m, 12h, 7d) or a date (2026-03-01, 2026-03-01T09:00Z)", parseTime)
    .option("--until <time>", "up to such a time", parseTime)
    .option("--server <name>", "only this server")
    .option("--tool <name>", "only this tool")
    .option("--caller <id>", "only this caller, such as local or agent:release-bot")
    .option("--outcome <outcome>", "only `ok`, one error code, or `failed` for all that neither succeeded nor wait")
    .option("--summary", "print the calls' totals by server, tool, caller and outcome instead")
    .option("--json", "print a line of JSON for each entry, or the totals as one object")
    .action(async ({ server, summary, json, ...given }: Options) => {
      const home = homeOf(command);
      const settings = loadSettings(home);
      const log = new AuditLog(home, () => settings);
      const filter = { ...given, servers: server === undefined ? undefined : [server] };
      await (summary ? printSummary : printEntries)(log, filter, json);
      log.close();
    });
}

async function printEntries(log: AuditLog, filter: AuditFilter, json?: boolean): Promise<void> {
  let isEmpty = true;
  for await (const entry of log.all(filter)) {
    isEmpty = false;
    if (!process.stdout.write(`${json ? visibleJson(entry) : lineOf(entry)}\n`)) await once(process.stdout, "drain");
  }
  if (isEmpty && !json) console.error("The audit log has no such entries.");
}

async function printSummary(log: AuditLog, filter: AuditFilter, json?: boolean): Promise<void> {
  // One end for all four, so that they add up to the same while calls go on.
  const [newest] = await log.newest({}, 1);
  const upToNow = { ...filter, before: (newest?.id ?? 0) + 1 };
  const servers = await log.summary(upToNow, ["server"]);
  const tools = await log.summary(upToNow, ["server", "tool"]);
  const callers = await log.summary(upToNow, ["caller"]);
  const outcomes = await log.summary(upToNow, ["outcome"]);
  const calls = outcomes.reduce((sum, total) => sum + total.calls, 0);
  const failed = outcomes.reduce((sum, total) => sum + total.failed, 0);
  const report = { calls, failed, servers, tools, callers, outcomes };
  if (json) return console.log(visibleJson(report));
  if (calls === 0) return console.error("The audit log has no such calls.");
  const tables = [
    tableOf("SERVER", servers, ({ server }) => server),
    tableOf("TOOL", tools, ({ server, tool }) => `${server}/${tool}`),
    tableOf("CALLER", callers, ({ caller }) => caller),
    tableOf("OUTCOME", outcomes, ({ outcome }) => outcome),
  ];
  console.log(printable([...tables, `Calls: ${calls}, of which ${failed} failed or were refused.`].join("\n\n")));
}

function tableOf<Total extends AuditTotal>(heading: string, totals: Total[], nameOf: (total: Total) => string): string {
  const rows = totals.map((total) => [
    nameOf(total),
    total.calls,
    total.failed,
    total.mean_ms,
    total.max_ms,
    total.last,
  ]);
  return table([[heading, "CALLS", "FAILED", "MEAN MS", "MAX MS", "LAST"], ...rows]);
}

function parseTime(text: string): Date {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(s|sec|m|min|h|hours?|d|days?|w|weeks?)$/.exec(text) ?? [];
  const ago = Number(amount) * (UNIT_MS[unit.charAt(0)] ?? NaN);
  const time = new Date(/^\d{4}-\d\d-\d\d/.test(text) ? text : Date.now() - ago);
  if (Number.isNaN(time.getTime())) throw new InvalidArgumentError("Give a time ago, such as 12h, or an ISO date.");
  return time;
}

function lineOf({ time, kind, caller, server, tool, outcome, ms, arguments: args }: AuditEntry): string {
  const details = visibleJson(args);
  const what = kind === "call" ? `${server}/${tool}  ${outcome}  ${Math.round(ms)} ms` : `${tool} ${server}`;
  const shown = details.length > SHOWN_ARGUMENTS ? `${details.slice(0, SHOWN_ARGUMENTS)}…` : details;
  return printable(`${time}  ${caller}  ${what}  ${shown}`);
}
