import { once } from "node:events";
import { type Command, InvalidArgumentError } from "commander";
import { loadSettings } from "../../base/settings/load.ts";
import { type AuditEntry, AuditLog } from "../../gateway/guard/audit-log.ts";
import { homeOf } from "../home-option.ts";
import { printable } from "../output.ts";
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
    .option("--outcome <outcome>", "only `ok`, one error code, or `failed` for all but ok")
    .option("--json", "print a line of JSON for each entry")
    .action(async ({ server, json, ...filter }: Options) => {
      const home = homeOf(command);
      const settings = loadSettings(home);
      const log = new AuditLog(home, () => settings);
      let isEmpty = true;
      for await (const entry of log.all({ ...filter, servers: server === undefined ? undefined : [server] })) {
        isEmpty = false;
        if (!process.stdout.write(`${json ? visibleJson(entry) : lineOf(entry)}\n`))
          await once(process.stdout, "drain");
      }
      if (isEmpty && !json) console.error("The audit log has no such entries.");
      log.close();
    });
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
