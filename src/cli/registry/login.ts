import { spawn } from "node:child_process";
import { createInterface } from "node:readline/promises";
import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { LoregateError } from "../../base/errors.ts";
import { counted } from "../../base/words.ts";
import type { Gateway } from "../../gateway/gateway.ts";
import { removeSecret, SECRET_NAME, storeSecret } from "../../gateway/guard/credentials/keyring.ts";
import { type Account, accountOf, forgetLogin } from "../../gateway/guard/credentials/login-store.ts";
import { COMMAND_LINE } from "../../gateway/registry/state.ts";
import { printReport } from "../output.ts";
import { withGateway } from "../with-gateway.ts";
import { gatewayUrlOf, subcommand } from "./perform.ts";

interface LoginFlags {
  browser: boolean;
  forget?: boolean;
  json?: boolean;
}

export async function login(command: Command, name: string, options: LoginFlags): Promise<void> {
  const show = (url: string) => {
    console.error(`Sign in to ${name} at\n${url}`);
    if (options.browser && process.stderr.isTTY) openInBrowser(url);
  };
  const forgotten = () => printReport({ forgotten: name }, options, () => `The sign-in to ${name} is forgotten.`);
  const remote = gatewayUrlOf(command);
  if (remote !== undefined) {
    const ask = (await import("../remote.ts")).remoteApi(remote);
    const route = `logins/${encodeURIComponent(name)}`;
    if (options.forget) return ask(route, { method: "DELETE" }).then(forgotten);
    const { url } = await ask<{ url: string }>(route, { body: {} });
    return options.json ? printReport({ url }, options, String) : show(url);
  }
  return withGateway(command, async (gateway) => {
    const { registry } = gateway;
    const account = homeAccount(gateway, name);
    if (options.forget) {
      forgetLogin(account);
      return forgotten();
    }
    await (await import("../../gateway/guard/credentials/sign-in.ts")).signIn(account, show);
    const isUnread = registry.find(name) !== undefined && !registry.record(name).findings.reading;
    if (isUnread) await registry.refresh(name, COMMAND_LINE);
    const tools = registry.find(name)?.state.tools.length;
    const next = `It has ${counted(tools ?? 0, "tool")}: see \`loregate registry show ${name}\`, then \`loregate registry enable ${name} --reads\`.`;
    printReport({ signed_in: name, tools }, options, () => `Signed in to ${name}.${isUnread ? `\n${next}` : ""}`);
  });
}

/** A server that the settings name can be signed in to before it is registered. */
function homeAccount({ home, settings, registry }: Gateway, name: string): Account {
  const state = Object.hasOwn(settings.current.credentials, name)
    ? registry.find(name)?.state
    : registry.record(name).state;
  const account = accountOf(home, settings.current, { name, source: state?.source });
  if (account) return account;
  const example = `credentials: { ${name}: { grant: authorization_code, issuer: URL, client_id: ID } }`;
  throw new LoregateError(
    "not_found",
    `${name} has no sign-in. Only an MCP server at a URL, with no Authorization header of its own, says itself where to sign in.`,
    `Add to loregate.yaml: ${example}`,
  );
}

/** The commands that give the gateway its credentials. */
export function loginCommands(registry: Command): void {
  subcommand(registry, "login", "sign in to an upstream with OAuth, in the browser, and read its tools")
    .argument("<name>", "the server")
    .option("--no-browser", "only print the address of the sign-in page")
    .option("--forget", "delete the stored sign-in instead")
    .action((name: string, options: LoginFlags, command: Command) => login(command, name, options));

  registry
    .command("secret")
    .description(`keep a secret from standard input in the system's keyring, for \${keyring:NAME}`)
    .argument("<name>", "the secret's name")
    .option("--remove", "delete it instead")
    .action(async (name: string, { remove }: { remove?: boolean }) => {
      if (!new RegExp(`^${SECRET_NAME}$`).test(name)) {
        throw new LoregateError(
          "invalid_arguments",
          `"${name}" cannot name a secret.`,
          "Use letters, digits and _ . @ -",
        );
      }
      if (remove) return console.log((await removeSecret(name)) ? `Removed ${name}.` : `There is no secret ${name}.`);
      const secret = (
        process.stdin.isTTY ? await askUnseen(`The secret for ${name}: `) : await text(process.stdin)
      ).trim();
      if (secret === "")
        throw new LoregateError("invalid_arguments", "The secret is empty.", "Type it, or pipe it in.");
      await storeSecret(name, secret);
      console.log(`Stored. Use it as \${keyring:${name}} in a header or a client_secret.`);
    });
}

/** A terminal interface without an output takes the keys and shows none. */
async function askUnseen(prompt: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(prompt);
  const answer = await terminal.question("").catch(() => "");
  terminal.close();
  process.stderr.write("\n");
  return answer;
}

/** The address is printed too, so a machine without a browser loses nothing. */
function openInBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ["open"],
    win32: ["rundll32", "url.dll,FileProtocolHandler"],
  };
  const [program = "xdg-open", ...args] = openers[process.platform] ?? [];
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
