import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { LOCAL_CALLER } from "../../base/caller.ts";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { LiveSettings } from "../../base/settings/load.ts";
import { toolsOnDemand } from "../../server/operation-tools.ts";
import { Knowledge } from "../../tools/knowledge.ts";
import { homeOf } from "../home-option.ts";

export default function call(command: Command): void {
  command
    .description("call one of the eight tools, and print its answer")
    .argument("<tool>", "such as rag_search or graph_impact")
    .argument("[json]", "the arguments as a JSON object; - reads them from standard input", "{}")
    .option("--json", "print the answer on one line, as an agent gets it (the default in a pipe)")
    .action(async (tool: string, json: string, options: { json?: boolean }) => {
      const args = parseArguments(json === "-" ? await readAll(process.stdin) : json);
      const home = homeOf(command);
      const settings = new LiveSettings(home);
      const knowledge = new Knowledge(home, settings, { toolsFor: toolsOnDemand(home, settings) });
      const { answer, text, isError } = await knowledge.call(tool, args, { caller: LOCAL_CALLER, local: true });
      await knowledge.close();
      const shown = process.stdout.isTTY && !options.json ? JSON.stringify(answer, null, 2) : text;
      // A backend that was too slow for the answer must not hold up the shell either.
      process.stdout.write(`${shown}\n`, () => process.exit(isError ? 1 : 0));
    });
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    const hint = `Give one JSON object in quotes, such as '{"target": "Invoice.refund"}'.`;
    throw new LoregateError("invalid_arguments", `The arguments are not JSON: ${messageOf(cause)}`, hint, { cause });
  }
}
