import { spawnSync } from "node:child_process";
import { text as readAll } from "node:stream/consumers";
import { Argument, type Command, Option } from "commander";
import { builtFile } from "../../base/installation.ts";
import { DIALECTS, type HookClient } from "../../server/hooks/dialects.ts";
import { homeOf } from "../home-option.ts";

const DEFAULT_SECONDS = 2;
const TIME_TO_EXIT_MS = 50;

export default function hook(command: Command): void {
  command
    .description("answer one of a client's hook events, read from standard input; `connect --hooks` sets it up")
    .addArgument(new Argument("<client>", "whose event it is").choices(Object.keys(DIALECTS)))
    .addOption(
      new Option("--timeout <seconds>", "give up silently after this long; 0 waits, and shows errors")
        .default(DEFAULT_SECONDS)
        .env("LOREGATE_HOOK_TIMEOUT")
        .argParser((written) => (/^\d+(\.\d+)?$/.test(written) ? Number(written) : DEFAULT_SECONDS)),
    )
    .action(async (client: HookClient, { timeout }: { timeout: number }) => {
      if (timeout > 0) return answerInTime(timeout * 1000);
      const { answerEvent } = await import("../../server/hooks/answer.ts");
      const reply = await answerEvent(homeOf(command), client, await readAll(process.stdin));
      if (reply) console.log(JSON.stringify(reply));
    });
}

/** The work is done by a child, since no timer interrupts a parser or a database. Whatever befalls it, we say nothing. */
function answerInTime(limitMs: number): void {
  const args = [builtFile("loregate.js"), ...process.argv.slice(2), "--timeout", "0"];
  const { status, stdout } = spawnSync(process.execPath, args, {
    stdio: ["inherit", "pipe", "ignore"],
    timeout: Math.max(1, Math.floor(limitMs - performance.now() - TIME_TO_EXIT_MS)),
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  if (status === 0) process.stdout.write(stdout);
}
