import { type Command, Option } from "commander";
import { CALLER_KINDS, type CallerKind } from "../../base/caller.ts";
import { Tokens } from "../../server/identity/tokens.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport, table } from "../output.ts";

export default function token(command: Command): void {
  command.description("make, list and revoke the tokens that callers sign in with");
  const tokens = () => new Tokens(homeOf(command));

  command
    .command("create")
    .description("make a token and print it, this once")
    .argument("<name>", "the caller's name in the policy and the audit log")
    .addOption(new Option("--kind <kind>", "who will hold it").choices(CALLER_KINDS).makeOptionMandatory())
    .option("--admin", "let it change the registry and read the audit log over HTTP")
    .action((name: string, { kind, admin }: { kind: CallerKind; admin?: boolean }) => {
      console.log(tokens().create(name, kind, admin));
    });

  command
    .command("list")
    .description("list the tokens' names; the tokens themselves are not kept")
    .option(...JSON_FLAG)
    .action((options: { json?: boolean }) => {
      printReport({ tokens: tokens().list() }, options, ({ tokens }) => {
        if (tokens.length === 0) return "There are no tokens. `loregate token create NAME --kind agent` makes one.";
        const rows = tokens.map(({ name, kind, admin, created }) => [name, kind, admin ? "yes" : "no", created]);
        return table([["NAME", "KIND", "ADMIN", "CREATED"], ...rows]);
      });
    });

  command
    .command("revoke")
    .description("end a token at once, with the streams and sign-ins that it opened")
    .argument("<name>", "the token's name")
    .action((name: string) => {
      tokens().revoke(name);
      console.log(`Revoked ${name}.`);
    });
}
