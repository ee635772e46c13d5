import { type Command, InvalidArgumentError, Option } from "commander";
import { CALLER_KINDS, type CallerKind } from "../../base/caller.ts";
import { hasExpired, type TokenEntry, Tokens } from "../../server/identity/tokens.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport, table } from "../output.ts";

const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800, y: 31_536_000 };

interface CreateFlags {
  kind: CallerKind;
  admin?: boolean;
  group?: string[];
  expires?: Date;
}

export default function token(command: Command): void {
  command.description("make, list and revoke the tokens that callers sign in with");
  const tokens = () => new Tokens(homeOf(command));

  command
    .command("create")
    .description("make a token and print it, this once")
    .argument("<name>", "the caller's name in the policy and the audit log")
    .addOption(new Option("--kind <kind>", "who will hold it").choices(CALLER_KINDS).makeOptionMandatory())
    .option("--admin", "let it change the registry and read the audit log over HTTP")
    .option("--group <name>", "a group that its holder is in, repeatable", (name: string, earlier: string[] = []) => [
      ...earlier,
      name.replace(/^group:/, ""),
    ])
    .option("--expires <time>", "when it ends: after a time such as 12h or 30d, or on a date (default: never)", endOf)
    .action((name: string, { kind, admin, group, expires }: CreateFlags) => {
      console.log(tokens().create(name, kind, { admin, groups: group, expires }));
    });

  command
    .command("list")
    .description("list the tokens' names; the tokens themselves are not kept")
    .option(...JSON_FLAG)
    .action((options: { json?: boolean }) => {
      printReport({ tokens: tokens().list() }, options, ({ tokens }) => {
        if (tokens.length === 0) return "There are no tokens. `loregate token create NAME --kind agent` makes one.";
        return table([["NAME", "KIND", "ADMIN", "CREATED", "EXPIRES", "LAST USED", "GROUPS"], ...tokens.map(rowOf)]);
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

function rowOf(token: TokenEntry): string[] {
  const { name, kind, admin, created, expires, last_used, groups } = token;
  const end = hasExpired(token) ? "expired" : (expires ?? "never");
  return [name, kind, admin ? "yes" : "no", created, end, last_used ?? "never", groups.join(", ")];
}

function endOf(text: string): Date {
  const [, number, unit = ""] = /^(\d{1,6})([smhdwy])$/.exec(text) ?? [];
  const [day = ""] = /^\d{4}-\d\d-\d\d/.exec(text) ?? [];
  // `Date` takes February 31 for a day of March.
  const date = day && new Date(day).toJSON()?.startsWith(day) ? text : Number.NaN;
  const end = new Date(number ? Date.now() + Number(number) * (SECONDS_IN[unit] ?? 0) * 1000 : date);
  if (end.getTime() > Date.now()) return end;
  throw new InvalidArgumentError("Expected a time such as 90m, 12h or 30d, or a date that is still to come.");
}
