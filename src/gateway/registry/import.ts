import path from "node:path";
import { asLoregateError } from "../../base/errors.ts";
import { inTurns } from "../../base/in-turns.ts";
import { counted } from "../../base/words.ts";
import type { Source } from "../upstreams/source.ts";
import type { ConfiguredServer } from "./client-config.ts";
import type { Registry } from "./registry.ts";
import { differences, pendingOf } from "./review.ts";
import type { Actor } from "./state.ts";

const READ_AT_ONCE = 4;

export interface Imported {
  name: string;
  outcome: "added" | "unread" | "exists" | "pending" | "skipped";
  detail: string;
}

type Options = { by: Actor; owner?: string };

export function importServers(
  registry: Registry,
  entries: readonly ConfiguredServer[],
  options: Options,
): Promise<Imported[]> {
  return inTurns(entries, READ_AT_ONCE, async (entry): Promise<Imported> => {
    const { name, line } = entry;
    if ("reason" in entry) return { name, outcome: "skipped", detail: `line ${line}: ${entry.reason}` };
    const first = entries.find((other) => other.name === name && "source" in other);
    if (first !== entry)
      return { name, outcome: "skipped", detail: `line ${line}: line ${first?.line} gives the same name` };
    if (isLoregate(entry.source)) return { name, outcome: "skipped", detail: "it is loregate itself" };
    return registry.find(name)
      ? compared(registry, name, entry.source, options)
      : added(registry, name, entry.source, options);
  });
}

/** A server that cannot be read now is registered all the same, so that its settings need not be typed again. */
async function added(registry: Registry, name: string, source: Source, options: Options): Promise<Imported> {
  try {
    await registry.add(name, source, { ...options, imported: true });
    return { name, outcome: "added", detail: counted(registry.record(name).state.tools.length, "tool") };
  } catch (thrown) {
    const { code, message, hint } = asLoregateError(thrown);
    if (["invalid_arguments", "already_exists", "command_line_only"].includes(code))
      return { name, outcome: "skipped", detail: message };
    registry.addRead(name, source, null, { ...options, imported: true });
    registry.health.report(name, "failing", message);
    return {
      name,
      outcome: "unread",
      detail: `${message} ${code === "login_required" ? hint : "`loregate registry crawl` tries again."}`,
    };
  }
}

function compared(registry: Registry, name: string, source: Source, { by }: Options): Imported {
  const { state } = registry.record(name);
  if (state.origin !== undefined || state.source.kind !== "mcp")
    return { name, outcome: "exists", detail: `from ${state.origin ?? "another source"}, which is kept` };
  const record = { ...registry.record(name), findings: { source } };
  const hasChanged = differences(record).length > 0;
  // Whoever approves a change does not ask who put it up.
  if (hasChanged && !by.commandLine) return { name, outcome: "exists", detail: "with another source, which is kept" };
  registry.propose(name, { source }, by);
  if (!hasChanged) return { name, outcome: "exists", detail: "unchanged" };
  return pendingOf(registry.record(name)).some(({ kind }) => kind === "source")
    ? { name, outcome: "pending", detail: `its entry has changed: \`loregate registry diff ${name}\`` }
    : { name, outcome: "exists", detail: "with a change that was rejected" };
}

function isLoregate({ command }: Source): boolean {
  const words = command ? [command.program, ...command.args] : [];
  return words.includes("stdio") && words.some((word) => /^loregate(\.js|\.cmd|@.*)?$/.test(path.basename(word)));
}
