// What each client calls the moments of a conversation, and how it wants them answered.
import type { JsonObject } from "../../base/json.ts";

/** `tool` is a tool that may change files, and `move` the step into a worktree. */
export type Moment = "start" | "prompt" | "tool" | "move" | "stop";

export interface Dialect {
  /** By the client's name for the event. `matcher` picks the tools. */
  events: Record<string, { moment: Moment; matcher?: string }>;
  /** One item of an event's list in the client's settings. */
  item(command: string, matcher?: string): JsonObject;
  /** What a file of hooks must hold besides. */
  header?: JsonObject;
  /** Adds text to the agent's context. */
  tell(text: string, event: string): JsonObject;
  /** Has the agent go on instead of stopping. */
  sendBack(reason: string): JsonObject;
}

const COMMON: Omit<Dialect, "events"> = {
  item: (command, matcher) => ({ ...(matcher && { matcher }), hooks: [{ type: "command", command }] }),
  tell: (additionalContext, hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext } }),
  sendBack: (reason) => ({ decision: "block", reason }),
};

const TURNS: Dialect["events"] = {
  SessionStart: { moment: "start" },
  UserPromptSubmit: { moment: "prompt" },
  Stop: { moment: "stop" },
};

export const DIALECTS = {
  "claude-code": {
    ...COMMON,
    events: {
      ...TURNS,
      PreToolUse: { moment: "tool", matcher: "Edit|Write|NotebookEdit|Bash" },
      PostToolUse: { moment: "move", matcher: "EnterWorktree" },
    },
  },
  codex: { ...COMMON, events: { ...TURNS, PreToolUse: { moment: "tool", matcher: "apply_patch|Bash" } } },
  gemini: {
    ...COMMON,
    events: {
      SessionStart: { moment: "start" },
      BeforeAgent: { moment: "prompt" },
      BeforeTool: { moment: "tool", matcher: "write_file|replace|run_shell_command" },
      AfterAgent: { moment: "stop" },
    },
    sendBack: (reason) => ({ decision: "deny", reason }),
  },
  cursor: {
    events: {
      sessionStart: { moment: "start" },
      beforeSubmitPrompt: { moment: "prompt" },
      afterFileEdit: { moment: "tool" },
      stop: { moment: "stop" },
    },
    header: { version: 1 },
    item: (command) => ({ command }),
    tell: (text) => ({ additional_context: text }),
    sendBack: (text) => ({ followup_message: text }),
  },
  vscode: {
    ...COMMON,
    // It ignores matchers, so a hook on tools would delay every one.
    events: TURNS,
    item: (command) => ({ type: "command", command }),
    sendBack: (reason) => ({ hookSpecificOutput: { hookEventName: "Stop", decision: "block", reason } }),
  },
} satisfies Record<string, Dialect>;

export type HookClient = keyof typeof DIALECTS;

export function dialectOf(client: string): Dialect | undefined {
  return Object.hasOwn(DIALECTS, client) ? DIALECTS[client as HookClient] : undefined;
}
