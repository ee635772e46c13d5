import type { Command } from "commander";
import { ANONYMOUS_CALLER, CALLER_KINDS, type Caller, LOCAL_CALLER } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { nearest } from "../../base/nearest.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { type Explanation, explain } from "../../gateway/guard/explain.ts";
import { configuredRepositories } from "../../indexer/update/repositories.ts";
import { callerOf, Tokens } from "../../server/identity/tokens.ts";
import { JSON_FLAG, printReport } from "../output.ts";
import { withGateway } from "../with-gateway.ts";

export default function policy(command: Command): void {
  command.description("see what the policy decides, and why");

  command
    .command("explain")
    .description("name the rule that decides whether a caller may call a tool")
    .argument("<caller>", "local, anonymous, a kind, kind:name, group:name, or a token's name")
    .argument("<server>", "a registered server")
    .argument("<tool>", "one of its tools")
    .option(...JSON_FLAG)
    .action((caller: string, server: string, tool: string, options: { json?: boolean }) =>
      withGateway(command, (gateway) => {
        const { home, registry } = gateway;
        printReport(explain(registry, gateway.rules().bound, callerNamed(home, caller), server, tool), options, render);
      }),
    );

  command
    .command("check")
    .description("fail if the policy is invalid, or has a rule for a server, tool or repository that does not exist")
    .option(...JSON_FLAG)
    .action((options: { json?: boolean }) =>
      withGateway(command, (gateway) => {
        const problems = [...gateway.rules().idle, ...idleRepositoryRules(gateway.home, gateway.settings.current)];
        printReport(
          { problems },
          options,
          () => problems.join("\n") || "The policy is valid, and each rule names something.",
        );
        if (problems.length > 0) process.exitCode = 1;
      }),
    );
}

function idleRepositoryRules(home: Home, settings: Settings): string[] {
  const names = configuredRepositories(home, settings).map(({ name }) => name);
  return Object.keys(settings.policy.repos)
    .filter((written) => !names.some((name) => name.toLowerCase() === written.toLowerCase()))
    .map((written) => {
      const guess = nearest(written, names);
      return `policy.repos.${written} names no repository.${guess ? ` The nearest is "${guess}".` : ""}`;
    });
}

function callerNamed(home: Home, name: string): Caller {
  const builtIn = [LOCAL_CALLER, ANONYMOUS_CALLER].find(({ id }) => id === name);
  if (builtIn) return builtIn;
  const kind = CALLER_KINDS.find((kind) => name === kind || name.startsWith(`${kind}:`));
  if (name.startsWith("group:")) return { id: name, kind: "agent", admin: false };
  const callers = new Tokens(home).list().map(callerOf);
  const holder = callers.find((caller) => caller.id === (kind ? name : `${caller.kind}:${name}`));
  if (holder) return holder;
  if (kind) return { id: name, kind, admin: false };
  const hint =
    "Give local, anonymous, human, service, agent, a name such as agent:bot or group:ops, or a token's name.";
  throw new LoregateError("invalid_arguments", `"${name}" is no caller.`, hint);
}

function render({ allowed, caller, server, tool, access, reason, confirm, confirm_rule, rate }: Explanation): string {
  return [
    `${allowed ? "allowed" : "denied"}: ${caller} calling ${server}/${tool} (${access})`,
    reason,
    ...(allowed && confirm ? [`Each call waits for a person (${confirm_rule ?? "the server asks for it"}).`] : []),
    ...(allowed && rate ? [`At most ${rate.limit} (${rate.rule}).`] : []),
  ].join("\n");
}
