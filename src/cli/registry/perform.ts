import type { Command } from "commander";
import { LOCAL_CALLER } from "../../base/caller.ts";
import { COMMAND_LINE } from "../../gateway/registry/state.ts";
import {
  type InputOf,
  OPERATIONS,
  type Operation,
  type OperationName,
  type OutputOf,
} from "../../server/registry-operations.ts";
import { JSON_FLAG } from "../output.ts";
import { withGateway } from "../with-gateway.ts";

const REMOTE = "use the loregate that serves there, with the token in $LOREGATE_TOKEN";

/** A command that also works from another machine. Where `--url` is a server's address, the flag is `--gateway`. */
export function subcommand(registry: Command, name: string, description: string, flag = "--url"): Command {
  return registry
    .command(name)
    .description(description)
    .option(`${flag} <url>`, REMOTE)
    .option(...JSON_FLAG);
}

export function gatewayUrlOf(command: Command): string | undefined {
  const { url, gateway } = command.opts<{ url?: string; gateway?: string }>();
  return command.options.some(({ long }) => long === "--gateway") ? gateway : url;
}

/** For `add` and `edit`. No MCP server is at the root of a loregate, so a `--url` that leads there means that loregate. */
export async function takeUrlAsGateway(command: Command): Promise<void> {
  const { url = "", gateway } = command.opts<{ url?: string; gateway?: string }>();
  const isCandidate = gateway === undefined && process.env.LOREGATE_TOKEN && URL.parse(url)?.pathname === "/";
  if (isCandidate && (await (await import("../remote.ts")).isLoregate(url)))
    command.setOptionValue("gateway", url).setOptionValue("url", undefined);
}

export async function perform<Name extends OperationName>(
  command: Command,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  const url = gatewayUrlOf(command);
  if (url !== undefined)
    return (await import("../remote.ts")).remoteApi(url)(`registry-operations/${name}`, { body: input });
  const operation: Operation<unknown, unknown> = OPERATIONS[name];
  let output: unknown;
  await withGateway(command, async (gateway) => {
    output = await operation.run({ gateway, caller: LOCAL_CALLER, by: COMMAND_LINE }, input);
  });
  return output as OutputOf<Name>;
}
