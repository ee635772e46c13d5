import path from "node:path";
import { LoregateError } from "../../base/errors.ts";
import { realFolder } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import type { JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import { workingFolder } from "../../indexer/update/repositories.ts";
import { Conversation, sweepConversations } from "./conversation.ts";
import { DIALECTS, type Dialect, type HookClient } from "./dialects.ts";

/** The reply to one of a client's events. Usually there is none: whatever is said is paid for on every later turn. */
export async function answerEvent(home: Home, client: HookClient, input: string): Promise<JsonObject | undefined> {
  const dialect: Dialect = DIALECTS[client];
  const event = parseEvent(input);
  const moment = dialect.events[event.name]?.moment;
  if (!moment) return undefined;
  const conversation = new Conversation(home, `${client} ${event.conversation}`);
  const [folder = workingFolder(), ...others] = event.folders;
  const folders = [folder, ...others];

  if (moment === "stop") {
    if (!event.isFirstStop) return undefined;
    const reason = await (await import("./closing.ts")).closingReport(home, conversation, folder);
    return reason ? dialect.sendBack(reason) : undefined;
  }

  if (moment === "tool") {
    const file = event.file && path.resolve(folder, event.file);
    conversation.noteTool(file && path.join(realFolder(path.dirname(file)), path.basename(file)));
    if (file) folders.push(realFolder(path.dirname(file)));
  } else if (moment === "prompt") conversation.beginTurn();
  else if (moment === "start" && event.source !== "compact") {
    sweepConversations(home);
    conversation.forgetBaselines();
  }
  const isIndexed = await conversation.watch(folders);
  if (moment !== "start" && (moment !== "move" || !isIndexed)) return undefined;
  const { openingContext, worktreeNotice } = await import("./opening.ts");
  const text = moment === "start" ? await openingContext(home, folder) : worktreeNotice(folder);
  return text ? dialect.tell(text, event.name) : undefined;
}

/** The clients differ in little more than their spelling. */
function parseEvent(input: string) {
  let event: JsonObject;
  try {
    event = objectOf(JSON.parse(input));
  } catch (cause) {
    const hint = "A client runs this command. `loregate connect CLIENT --write --hooks` sets that up.";
    throw new LoregateError("invalid_arguments", "Standard input holds no hook event.", hint, { cause });
  }
  const folders = [event.cwd, ...listOf(event.workspace_roots)].map(textOf).filter(Boolean);
  return {
    name: textOf(event.hook_event_name ?? event.hookEventName),
    conversation: textOf(event.conversation_id ?? event.session_id ?? event.sessionId),
    // On Windows Cursor writes /c:/Users.
    folders: folders.map((folder) => realFolder(path.resolve(folder.replace(/^\/(?=[a-z]:)/i, "")))),
    file: textOf(event.file_path ?? objectOf(event.tool_input).file_path),
    source: textOf(event.source),
    isFirstStop: !event.stop_hook_active && !event.loop_count && (event.status ?? "completed") === "completed",
  };
}
