import type { Command } from "commander";
import { addCommands } from "../registry/add.ts";
import { asCodeCommands } from "../registry/as-code.ts";
import { confirmCommand } from "../registry/confirm.ts";
import { crawlCommands } from "../registry/crawl.ts";
import { editCommand } from "../registry/edit.ts";
import { exposeCommands } from "../registry/expose.ts";
import { inspectCommands } from "../registry/inspect.ts";
import { loginCommands } from "../registry/login.ts";
import { reviewCommands } from "../registry/review.ts";
import { upstreamCommands } from "../registry/upstream.ts";

export default function registry(command: Command): void {
  command.description("register APIs and MCP servers, choose their tools, and review their changes");
  for (const add of [
    addCommands,
    crawlCommands,
    inspectCommands,
    exposeCommands,
    editCommand,
    reviewCommands,
    asCodeCommands,
    confirmCommand,
    loginCommands,
    upstreamCommands,
  ])
    add(command);
}
