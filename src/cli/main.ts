import { CommanderError } from "commander";
import { asLoregateError } from "../base/errors.ts";
import { stopTelemetry } from "../base/telemetry/calls.ts";
import { buildProgram, commandIn } from "./program.ts";

const WRONG_USAGE = 2;

export async function main(): Promise<void> {
  // `loregate … | head` closes the pipe early, which is no failure.
  process.stdout.on("error", () => process.exit());

  try {
    const program = await buildProgram(commandIn(process.argv.slice(2)));
    await program.parseAsync();
  } catch (thrown) {
    if (thrown instanceof CommanderError) {
      process.exitCode = thrown.exitCode === 0 ? 0 : WRONG_USAGE;
    } else {
      const error = asLoregateError(thrown);
      console.error(`error: ${error.message}\n${error.hint}`);
      if (process.env.LOREGATE_DEBUG) console.error(thrown);
      process.exitCode = error.code === "invalid_arguments" ? WRONG_USAGE : 1;
    }
  }

  await stopTelemetry();
  // The command is done. A connection to a backend, which may hang, must not keep the process.
  process.stdout.write("", () => setTimeout(() => process.exit(), 20).unref());
}
