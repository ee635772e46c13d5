import { Argument, type Command } from "commander";
import type { Home } from "../../base/home.ts";
import { ClientFiles } from "../../server/clients/client-files.ts";
import { CLIENT_NAMES, CLIENTS, type Client, type ClientName } from "../../server/clients/clients.ts";
import { entriesOf, removeEntry } from "../../server/clients/entries.ts";
import { removeHooks } from "../../server/clients/hook-entries.ts";
import { removeSkills } from "../../server/clients/skills.ts";
import { forClients } from "../for-clients.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport } from "../output.ts";

export default function disconnect(command: Command): void {
  command
    .description("take out of a client's files all that `connect` put in")
    .addArgument(new Argument("[client]", "the client to disconnect (default: all)").choices(CLIENT_NAMES))
    .option("--server <name>", "take out only the entry of `omni` or a registered server")
    .option(...JSON_FLAG)
    .action((named: ClientName | undefined, options: { server?: string; json?: boolean }) => {
      const home = homeOf(command);
      const files = forClients(named ? [named] : CLIENT_NAMES, (client) =>
        takeOut(home, client, options.server),
      ).flat();
      printReport(
        { files },
        options,
        () => files.map((file) => `Took loregate out of ${file}.`).join("\n") || "Nothing to take out.",
      );
    });
}

/** Returns the files that it changed or deleted. */
function takeOut(home: Home, client: ClientName, server?: string): string[] {
  const files = new ClientFiles(home);
  if (!server) removeHooks(files, client);
  for (const { name } of entriesOf(files, client).toReversed()) {
    if (!server || name === `loregate-${server}`) removeEntry(files, client, name);
  }
  const changed = files.save();
  const { skills }: Client = CLIENTS[client];
  for (const { file, isEdited } of skills && !server ? removeSkills(skills()) : []) {
    if (isEdited) console.error(`Kept ${file}, which you have edited.`);
    else changed.push(file);
  }
  return changed;
}
