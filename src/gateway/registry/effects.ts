import type { Access } from "../../idl/operation.ts";
import { shownSource } from "../upstreams/secrets.ts";
import type { Source } from "../upstreams/source.ts";
import { isSame } from "./review.ts";
import type { ServerState, ToolEntry } from "./state.ts";
import { descriptionOf, sourceInForce } from "./views.ts";

/** One thing that putting another version in force does, in words. No credential is shown. */
export interface Effect {
  text: string;
  /** It lets someone call, manage or receive what they cannot now. */
  widens: boolean;
}

type AccessOf = (tool: ToolEntry) => Access;

export function effectsOf(before: ServerState | undefined, after: ServerState, accessOf: AccessOf): Effect[] {
  const effects: Effect[] = [];
  const note = (applies: unknown, text: string, widens = false) => applies && effects.push({ text, widens });
  note(!before, "registers the server again");
  note(after.enabled && !before?.enabled, "enables the server", true);
  note(before?.enabled && !after.enabled, "disables the server");
  if (after.owner !== before?.owner)
    note(true, after.owner ? `makes ${after.owner} its owner` : "leaves it without an owner", Boolean(after.owner));
  for (const part of before ? changedParts(before, after) : []) note(true, `restores the earlier ${part}`, true);
  note(before && descriptionOf(before) !== descriptionOf(after), "restores the server's earlier description");

  const served = (state?: ServerState) =>
    new Map(state?.enabled ? state.tools.filter(({ enabled }) => enabled).map((tool) => [tool.name, tool]) : []);
  const old = served(before);
  const next = served(after);
  for (const [name, tool] of next) {
    const was = old.get(name);
    if (!was) note(true, `enables the ${accessOf(tool)} tool ${name}`, true);
    else if (accessOf(was) !== accessOf(tool))
      note(true, `counts ${name} as a ${accessOf(tool)}`, accessOf(tool) === "read");
    else
      note(was.hash !== tool.hash || !isSame(was.edits, tool.edits), `restores the earlier text or schema of ${name}`);
  }
  for (const name of old.keys()) note(after.enabled && !next.has(name), `disables the tool ${name}`);
  return effects;
}

/** Where calls go and what they carry. */
function changedParts(before: ServerState, after: ServerState): string[] {
  const old = sourceInForce(before);
  const next = sourceInForce(after);
  const keys = Object.keys({ ...old, ...next }) as (keyof Source)[];
  return keys
    .filter((key) => !isSame(old[key], next[key]))
    .map((key) => `${key}: ${JSON.stringify(shownSource(next)[key]) ?? "none"}`);
}
