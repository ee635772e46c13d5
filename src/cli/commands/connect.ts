import path from "node:path";
import { Argument, type Command } from "commander";
import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { loadSettings } from "../../base/settings/load.ts";
import { ClientFiles } from "../../server/clients/client-files.ts";
import { CLIENT_NAMES, CLIENTS, type Client, type ClientName, installedClients } from "../../server/clients/clients.ts";
import { isReadOnlyNow, writeEntry } from "../../server/clients/entries.ts";
import { type HookSetup, hookCommandsOf, hookSetup, writeHooks } from "../../server/clients/hook-entries.ts";
import { type ClientSetup, clientSetup, mcpUrl } from "../../server/clients/setup.ts";
import { installSkills } from "../../server/clients/skills.ts";
import { isOwnName } from "../../server/http/own-site.ts";
import { Tokens } from "../../server/identity/tokens.ts";
import { forClients } from "../for-clients.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printable, printReport } from "../output.ts";

interface Options {
  url?: string;
  token?: string;
  server?: string;
  readOnly?: boolean;
  write?: boolean;
  skill?: boolean;
  hooks?: boolean;
  json?: boolean;
}

interface Report extends ClientSetup {
  hooks?: HookSetup;
}

export default function connect(command: Command): void {
  command
    .description("set up an MCP client, for all of your projects")
    .addArgument(
      new Argument("[client]", "the client to connect (default: all that are installed)").choices(CLIENT_NAMES),
    )
    .option("--write", "merge the set-up into the client's settings instead of printing it")
    .option("--hooks", "also the hooks that brief the agent at its start, and check its edits before it stops")
    .option("--url <url>", "for another machine: the address of `serve`. Makes a new agent token")
    .option("--token <token>", "with --url: use this token instead of making one")
    .option("--server <name>", "connect `omni` or a registered server instead of the eight tools")
    .option("--read-only", "hide and refuse the gateway's tools that write")
    .option("--no-read-only", "with --write: let an entry that is read-only write again")
    .option("--skill", "also install the skills that teach the agent the tools and the `mcp` commands")
    .option(...JSON_FLAG)
    .action((named: ClientName | undefined, options: Options) => {
      checkOptions(named && CLIENTS[named], options);
      const home = homeOf(command);
      const reports = forClients(named ? [named] : findClients(), (client) => {
        const report = connectClient(home, client, options);
        if (!options.json) printSetup(report, options);
        return report;
      });
      if (options.json) printReport(named ? reports[0] : { clients: reports }, options, String);
    });
}

function findClients(): ClientName[] {
  const found = installedClients();
  if (found.length > 0) return found;
  const hint = `Run your client once, or name it: ${CLIENT_NAMES.join(", ")}.`;
  throw new LoregateError("not_found", "No client has settings on this machine.", hint);
}

function connectClient(home: Home, client: ClientName, options: Options): Report {
  const { url, token, server, write } = options;
  const files = new ClientFiles(home);
  const staysReadOnly =
    write && options.readOnly === undefined && isReadOnlyNow(files, clientSetup(home, client, options));
  if (staysReadOnly) console.error("The entry stays read-only. --no-read-only changes that.");
  const made = url && !token ? newAgentToken(home, client, mcpUrl(url, options)) : undefined;
  const remote = url ? { url, token: token ?? made?.token ?? "" } : undefined;
  const setup = clientSetup(home, client, { ...options, readOnly: options.readOnly || staysReadOnly, remote });
  // Hooks that are there hold the same paths as the entry, so they are renewed with it.
  const wantsHooks = options.hooks || (write && !url && !server && hookCommandsOf(files, client).length > 0);
  const hooks = wantsHooks ? hookSetup(home, client) : undefined;
  try {
    if (write) {
      writeEntry(files, setup);
      if (hooks) writeHooks(files, client, hooks);
      files.save({ isSecret: remote !== undefined });
    }
  } catch (error) {
    made?.revoke();
    throw error;
  }
  if (made) console.error(`Made the agent token ${made.name}. \`loregate token revoke ${made.name}\` ends it.`);
  if (options.skill) reportSkills(CLIENTS[client]);
  return { ...setup, hooks };
}

function printSetup({ hooks, ...setup }: Report, { write, url }: Options): void {
  if (write) {
    console.log(`Added ${setup.name} to ${setup.file}. Restart ${setup.title} to use it.`);
    if (hooks)
      console.log(`Added the hooks to ${hooks.file}.${setup.client === "codex" ? " Approve them with /hooks." : ""}`);
    return;
  }
  console.error(instruction(setup, url !== undefined));
  console.log(printable(setup.text));
  if (!hooks) return;
  console.error(`And add this to ${hooks.file}:`);
  console.log(JSON.stringify(hooks.settings, null, 2));
}

/** With no client named, --hooks and --skill go to those that can take them. */
function checkOptions(client: Client | undefined, { url, token, server, skill, hooks }: Options): void {
  const wrong = (message: string, hint: string) => new LoregateError("invalid_arguments", message, hint);
  if (token && !url) throw wrong("A client on this machine needs no token.", "Add --url, or leave out --token.");
  if (url && !client) throw wrong("--url sets up one client.", `Name it: ${CLIENT_NAMES.join(", ")}.`);
  if (url && hooks) throw wrong("Hooks need the index on their own machine.", "Leave out --hooks or --url.");
  if (skill && client && !client.skills)
    throw wrong(`${client.title} reads no skills from disk.`, "Leave out --skill.");
  if (hooks && client && !client.hooks) throw wrong(`${client.title} runs no commands as hooks.`, "Leave out --hooks.");
  if (server !== undefined && !/^[a-z0-9][a-z0-9_-]{0,31}$/.test(server)) {
    throw wrong(
      `${JSON.stringify(server)} is not a server's name.`,
      "Give omni, or a name from `loregate registry list`.",
    );
  }
}

function newAgentToken(home: Home, client: ClientName, { hostname }: URL) {
  if (!isOwnName(hostname, loadSettings(home).serve.hosts)) {
    console.error(`${hostname} is not a name of this machine: add it to serve.hosts, or \`serve\` will refuse it.`);
  }
  const tokens = new Tokens(home);
  const taken = new Set(tokens.list().map(({ name }) => name));
  let name: string = client;
  for (let number = 2; taken.has(name); number++) name = `${client}-${number}`;
  return { name, token: tokens.create(name, "agent"), revoke: () => tokens.revoke(name) };
}

function reportSkills({ skills }: Client): void {
  for (const { file, isEdited } of skills ? installSkills(skills()) : []) {
    console.error(
      isEdited
        ? `Kept ${file}, which differs from the skill that was installed. Delete it to get the current one.`
        : `Installed the skill ${file}.`,
    );
  }
}

function instruction({ language, file, title }: ClientSetup, isRemote: boolean): string {
  if (isRemote) {
    return language === "shell"
      ? "Run this on the other machine:"
      : `Add this to ${title}'s ${path.basename(file)} on the other machine:`;
  }
  return `${language === "shell" ? "Run this" : `Add this to ${file}`}, or repeat the command with --write:`;
}
