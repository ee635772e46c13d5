import type { Command } from "commander";
import type { Finding } from "../../indexer/health/health.ts";
import { checkEverything } from "../../server/doctor.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport } from "../output.ts";

export default function doctor(command: Command): void {
  command
    .description("check the index, each configured backend and the clients' entries, and say how to mend what is wrong")
    .option(...JSON_FLAG)
    .action(async (options: { json?: boolean }) => {
      const checks = await checkEverything(homeOf(command));
      const ok = checks.every((finding) => finding.ok);
      printReport({ ok, checks }, options, () => checks.map(render).join("\n"));
      if (!ok) process.exitCode = 1;
    });
}

function render({ name, ok, detail, hint }: Finding): string {
  return `${ok ? "ok  " : "FAIL"}  ${name}: ${detail}${hint ? `\n      ${hint}` : ""}`;
}
