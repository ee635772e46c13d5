import { spawn } from "node:child_process";
import { createInterface } from "node:readline/promises";
import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { LoregateError } from "../../base/errors.ts";
import { loadSettings } from "../../base/settings/load.ts";
import { removeSecret, SECRET_NAME, storeSecret } from "../../gateway/guard/credentials/keyring.ts";
import { own } from "../../gateway/guard/policy.ts";
import { homeOf } from "../home-option.ts";

/** The commands that give the gateway its credentials. */
export function loginCommands(registry: Command): void {
  registry
    .command("login")
    .description("sign in to an upstream with OAuth, in the browser")
    .argument("<name>", "the server, as it is named under `credentials` in the settings")
    .option("--no-browser", "only print the address of the sign-in page")
    .option("--forget", "delete the stored sign-in instead")
    .action(async (name: string, { browser, forget }: { browser: boolean; forget?: boolean }) => {
      const home = homeOf(registry);
      const settings = own(loadSettings(home).credentials, name);
      if (settings?.grant !== "authorization_code") {
        const example = `credentials: { ${name}: { grant: authorization_code, issuer: URL, client_id: ID } }`;
        throw new LoregateError(
          "not_found",
          `The settings have no sign-in for ${name}.`,
          `Add to loregate.yaml: ${example}`,
        );
      }
      if (forget) {
        (await import("../../gateway/guard/credentials/logins.ts")).forgetLogin(home, name);
        return console.log(`The sign-in to ${name} is forgotten.`);
      }
      const { signIn } = await import("../../gateway/guard/credentials/sign-in.ts");
      await signIn(home, name, settings, (url) => {
        console.error(`Sign in to ${name} at\n${url}`);
        if (browser && process.stderr.isTTY) openInBrowser(url);
      });
      console.log(`Signed in to ${name}.`);
    });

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
