import { Command } from "commander";
import { VERSION } from "../base/installation.ts";

type CommandFile = { default: (command: Command) => void };

/** In the order of --help. Each file fills in the command that it is handed. */
const COMMANDS: Record<string, () => Promise<CommandFile>> = {
  // Knowledge
  index: () => import("./commands/index.ts"),
  call: () => import("./commands/call.ts"),
  check: () => import("./commands/check.ts"),
  status: () => import("./commands/status.ts"),
  doctor: () => import("./commands/doctor.ts"),
  repo: () => import("./commands/repo.ts"),
  // Serving
  stdio: () => import("./commands/stdio.ts"),
  serve: () => import("./commands/serve.ts"),
  manifest: () => import("./commands/manifest.ts"),
  connect: () => import("./commands/connect.ts"),
  disconnect: () => import("./commands/disconnect.ts"),
  hook: () => import("./commands/hook.ts"),
  // The wiki
  wiki: () => import("./commands/wiki.ts"),
  note: () => import("./commands/note.ts"),
  // The gateway
  registry: () => import("./commands/registry.ts"),
  mcp: () => import("./commands/mcp.ts"),
  // The guard
  token: () => import("./commands/token.ts"),
  policy: () => import("./commands/policy.ts"),
  audit: () => import("./commands/audit.ts"),
  // Replicas
  state: () => import("./commands/state.ts"),
};

/** The command that these arguments run, if it is one of ours. */
export function commandIn(args: readonly string[]): string | undefined {
  const name = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "--home");
  return name !== undefined && Object.hasOwn(COMMANDS, name) ? name : undefined;
}

/** The command line, with one command loaded or all of them. */
export async function buildProgram(only?: string): Promise<Command> {
  const program = new Command("loregate")
    .description("A local knowledge gateway for coding agents")
    .version(VERSION)
    .option("--home <dir>", "the folder for settings and data (default: $LOREGATE_HOME, or ~/.loregate)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see how it is used.")
    .exitOverride();
  for (const [name, load] of Object.entries(COMMANDS)) {
    if (only === undefined || only === name) (await load()).default(program.command(name));
  }
  return program;
}
