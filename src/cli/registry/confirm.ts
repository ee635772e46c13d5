import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { noSuchWaitingCall, type WaitingCall } from "../../gateway/guard/confirmations.ts";
import { printReport } from "../output.ts";
import { visibleJson } from "../visible-json.ts";
import { perform, subcommand } from "./perform.ts";

export function confirmCommand(registry: Command): void {
  subcommand(registry, "confirm", "let one waiting call through; without an id, list the calls that wait")
    .argument("[id]", "the id in the caller's confirmation_required error")
    .option("--deny", "turn the call down instead, or withdraw its confirmation")
    .option("--yes", "do not ask first, on a terminal")
    .action(
      async (id: string | undefined, options: { deny?: boolean; yes?: boolean; json?: boolean }, command: Command) => {
        const { calls } = await perform(command, "openCalls", {});
        if (id === undefined) {
          const waiting = calls.filter(({ confirmed_by }) => !confirmed_by);
          const confirmed = calls.filter(({ confirmed_by }) => confirmed_by);
          const lines = () => [
            ...(waiting.length > 0 ? waiting.map(describe) : ["No call is waiting."]),
            ...confirmed.map(describe),
          ];
          return printReport({ waiting, confirmed }, options, () => lines().join("\n\n"));
        }
        const call = calls.find((candidate) => candidate.id === id);
        if (!call) throw noSuchWaitingCall(id);
        const asks = process.stdin.isTTY && !options.yes && !options.deny;
        if (asks && !(await isAgreed(call))) return console.error("The call is still waiting.");
        const decision = options.deny ? "deny" : "confirm";
        await perform(command, "confirm", { id, decision });
        const outcome = options.deny
          ? "Turned down. Its caller is told when it repeats the call."
          : "Confirmed. The same call now goes through once, within an hour.";
        printReport({ ...call, decision }, options, () => (asks ? outcome : `${describe(call)}\n${outcome}`));
      },
    );
}

function describe({ id, time, caller, server, tool, arguments: args, confirmed_by }: WaitingCall): string {
  const asks = confirmed_by ? `has the word of ${confirmed_by}` : "asks";
  return `${id}  ${time}  ${caller} ${asks} to call ${server}/${tool} with\n${visibleJson(args, 2)}`;
}

async function isAgreed(call: WaitingCall): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  console.error(describe(call));
  const answer = await terminal.question("Allow this call, once? [y/N] ").catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
