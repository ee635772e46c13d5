import type { Command } from "commander";
import { checkHealth, type Finding } from "../../indexer/health/health.ts";
import { readIndex } from "../../indexer/reader.ts";
import { checkClients } from "../../server/clients/health.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport } from "../output.ts";

export default function doctor(command: Command): void {
  command
    .description("check the index, each configured backend and the clients' entries, and say how to mend what is wrong")
    .option(...JSON_FLAG)
    .action(async (options: { json?: boolean }) => {
      const home = homeOf(command);
      const checks = [...(await readIndex(home, checkHealth)), ...checkClients(home)];
      const ok = checks.every((finding) => finding.ok);
      printReport({ ok, checks }, options, () => checks.map(render).join("\n"));
      if (!ok) process.exitCode = 1;
    });
}

function render({ name, ok, detail, hint }: Finding): string {
  return `${ok ? "ok  " : "FAIL"}  ${name}: ${detail}${hint ? `\n      ${hint}` : ""}`;
}
