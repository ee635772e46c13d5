import path from "node:path";
import { Argument, type Command } from "commander";
import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { loadSettings } from "../../base/settings/load.ts";
import { CLIENT_NAMES, CLIENTS, type Client, type ClientName } from "../../server/clients/clients.ts";
import { isReadOnlyNow, writeSetup } from "../../server/clients/merge.ts";
import { type ClientSetup, clientSetup, mcpUrl } from "../../server/clients/setup.ts";
import { installSkills } from "../../server/clients/skills.ts";
import { isOwnName } from "../../server/http/own-site.ts";
import { Tokens } from "../../server/identity/tokens.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport } from "../output.ts";

interface Options {
  url?: string;
  token?: string;
  server?: string;
  readOnly?: boolean;
  write?: boolean;
  skill?: boolean;
  json?: boolean;
}

export default function connect(command: Command): void {
  command
    .description("set up an MCP client, for all of your projects")
    .addArgument(new Argument("<client>", "the client to connect").choices(CLIENT_NAMES))
    .option("--write", "merge the set-up into the client's settings instead of printing it")
    .option("--url <url>", "for another machine: the address of `serve`. Makes a new agent token")
    .option("--token <token>", "with --url: use this token instead of making one")
    .option("--server <name>", "connect `omni` or a registered server instead of the eight tools")
    .option("--read-only", "hide and refuse the gateway's tools that write")
    .option("--no-read-only", "with --write: let an entry that is read-only write again")
    .option("--skill", "also install the skill that teaches the agent the `mcp` commands")
    .option(...JSON_FLAG)
    .action((client: ClientName, options: Options) => {
      checkOptions(CLIENTS[client], options);
      const home = homeOf(command);
      const { url, token } = options;
      const made = url && !token ? newAgentToken(home, client, mcpUrl(url, options)) : undefined;
      const remote = url ? { url, token: token ?? made?.token ?? "" } : undefined;
      const staysReadOnly =
        options.write && options.readOnly === undefined && isReadOnlyNow(clientSetup(home, client, options));
      if (staysReadOnly) console.error("The entry stays read-only. --no-read-only changes that.");
      const setup = clientSetup(home, client, { ...options, readOnly: options.readOnly || staysReadOnly, remote });
      try {
        if (options.write) writeSetup(setup);
      } catch (error) {
        made?.revoke();
        throw error;
      }
      if (made) console.error(`Made the agent token ${made.name}. \`loregate token revoke ${made.name}\` ends it.`);
      if (options.skill) reportSkills(CLIENTS[client]);
      if (!options.write && !options.json) console.error(instruction(setup, remote !== undefined));
      printReport(setup, options, ({ name, file, title, text }) =>
        options.write ? `Added ${name} to ${file}. Restart ${title} to use it.` : text,
      );
    });
}

function checkOptions(client: Client, { url, token, server, skill }: Options): void {
  const wrong = (message: string, hint: string) => new LoregateError("invalid_arguments", message, hint);
  if (token && !url) throw wrong("A client on this machine needs no token.", "Add --url, or leave out --token.");
  if (skill && !client.skills) throw wrong(`${client.title} reads no skills from disk.`, "Leave out --skill.");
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
