import { asLoregateError, LoregateError } from "../../../base/errors.ts";
import { inTurns } from "../../../base/in-turns.ts";
import type { Reading } from "../../upstreams/adapter.ts";
import { isReadFromDisk, type Source } from "../../upstreams/source.ts";
import { editTool } from "../edit.ts";
import type { Registry } from "../registry.ts";
import { isSame } from "../review.ts";
import { checkToolNames, toolsNamed } from "../rules.ts";
import { type Actor, COMMAND_LINE, type ServerRecord, type ServerState, type ToolEntry } from "../state.ts";
import type { RegistryFile, ServerEntry, ToolInFile } from "./file.ts";
import { type PlannedChange, planOf, sourceWanted } from "./plan.ts";

const READ_AT_ONCE = 8;

interface Step extends PlannedChange {
  wanted: ServerEntry;
  source: Source;
  reading?: Reading;
}

interface ApplyOptions {
  by: Actor;
  /** Only gives the difference. */
  check?: boolean;
  /** Servers that a complete file does not remove, since its author cannot see them. */
  spared?: ReadonlySet<string>;
  /** Takes back what was put on record, if the work throws. */
  auditLog: { transaction(work: () => void): void };
}

/** Makes the registry say what the file says, in one transaction. */
export async function applyFile(
  registry: Registry,
  file: RegistryFile,
  { by, check, spared, auditLog }: ApplyOptions,
): Promise<PlannedChange[]> {
  const planNow = () => planOf(registry, file).filter(({ server }) => !spared?.has(server));
  const plan = planNow();
  // All is checked before any command is started or any address contacted.
  const steps = plan.flatMap((change): Step[] => {
    const { server } = change;
    const wanted = file.servers[server];
    if (!wanted || change.action === "remove") return [];
    const record = registry.find(server);
    const source = sourceWanted(server, wanted, record);
    try {
      registry.checkPut(server, stateWanted(source, wanted, record?.state), check ? COMMAND_LINE : by);
    } catch (error) {
      throw failure(server, error);
    }
    return [{ ...change, wanted, source }];
  });
  if (check) return plan;

  // Every reading ends before a failure is thrown, so that none leaves a process behind.
  const unread = steps.filter((step) => needsReading(registry, step));
  const [failed] = (await inTurns(unread, READ_AT_ONCE, (step) => read(registry, step))).flat();
  if (failed) throw failed;
  registry.batch(() => auditLog.transaction(() => write(registry, plan, planNow(), steps, by)));
  return plan;
}

function write(registry: Registry, plan: PlannedChange[], planNow: PlannedChange[], steps: Step[], by: Actor): void {
  if (!isSame(plan, planNow)) {
    const message = "The registry changed while the file's sources were read. Nothing was changed.";
    throw new LoregateError("stale_review", message, "Apply the file again.");
  }
  for (const step of steps) {
    try {
      put(registry, step, by);
    } catch (error) {
      throw failure(step.server, error);
    }
  }
  // Last, since a removal also drops the calls that wait.
  for (const { server, action } of plan) if (action === "remove") registry.remove(server, by);
}

async function read(registry: Registry, step: Step): Promise<LoregateError[]> {
  try {
    step.reading = await registry.read(step.server, step.source);
    return [];
  } catch (thrown) {
    const error = asLoregateError(thrown);
    if (error.code !== "login_required") return [failure(step.server, error)];
    const hint = `Run \`loregate registry add ${step.server} --url URL\` and \`registry login ${step.server}\`, and apply again.`;
    return [
      failure(step.server, registry.find(step.server) ? error : new LoregateError(error.code, error.message, hint)),
    ];
  }
}

const servesTools = ({ tools }: ServerEntry) => Object.values(tools).some(({ enabled }) => enabled);

function stateWanted(
  source: Source,
  { owner, enabled, description, says }: ServerEntry,
  now?: ServerState,
): ServerState {
  const described = now?.described ?? { description: "" };
  return {
    tools: [],
    ...now,
    source,
    trusted: (now?.trusted ?? true) || enabled,
    owner,
    enabled,
    approved: now?.approved || enabled || says !== undefined,
    described: says ? { ...says, address: says.address ?? described.address } : described,
    description,
  };
}

/** A source is left alone where the registry has all that the file pins, so that one that is down can be disabled. */
function needsReading(registry: Registry, { server, wanted, source }: Step): boolean {
  const record = registry.find(server);
  if (record && !record.state.trusted && !wanted.enabled && !isReadFromDisk(source)) return false;
  if (!record || !isSame(source, record.state.source)) return true;
  if (!record.findings.reading) return wanted.enabled || servesTools(wanted);
  const pins = new Map(record.state.tools.map(({ name, hash }) => [name, hash]));
  return Object.entries(wanted.tools).some(
    ([name, { enabled, hash }]) => enabled && !(hash ? registry.hasKnown(record, name, hash) : pins.has(name)),
  );
}

function put(registry: Registry, { server, wanted, source, reading, fields }: Step, by: Actor): void {
  registry.put(server, source, reading, by, (record) => {
    record.state = stateWanted(source, wanted, record.state);
    const { state, findings } = record;
    const listed = new Map(Object.entries(wanted.tools));
    const offered = new Map(findings.reading?.hashes);
    // An approved tool that its source has lost waits for review, and this file is that review.
    state.tools = state.tools.filter(({ name }) => listed.has(name) || offered.has(name) || !findings.reading);
    const present = new Map(state.tools.map((tool) => [tool.name, tool]));
    for (const name of new Set([...present.keys(), ...listed.keys()])) {
      const tool = listed.get(name) ?? { enabled: false };
      const entry = tool.enabled ? pinned(registry, record, name, tool, present.get(name)) : present.get(name);
      if (!entry) continue;
      entry.enabled = tool.enabled;
      editTool(entry, { name: tool.name ?? "", description: tool.description ?? "", access: tool.access ?? "" });
      if (!present.has(name)) state.tools.push(entry);
    }
    checkToolNames(server, state.tools);
    return fields.map(({ field }) => field);
  });
}

function pinned(
  registry: Registry,
  record: ServerRecord,
  name: string,
  { hash, says }: ToolInFile,
  present?: ToolEntry,
): ToolEntry {
  const pin = hash ?? present?.hash;
  if (pin === undefined || !(pin === present?.hash || registry.hasKnown(record, name, pin))) {
    if (!present) toolsNamed(record, [name]);
    throw new LoregateError(
      "tool_changed",
      `Its tool ${name} is not as the file pins it.`,
      "The source has changed since the export. Review the change where the file comes from, and export it again.",
    );
  }
  const { operation, access, description } = registry.definition(pin);
  if (says && !isSame(says, { operation, access, description })) {
    const hint =
      "`says` is the source's own text. To change what agents read, set the tool's `description` or `access`.";
    throw new LoregateError("invalid_definition", `tools.${name}.says is not what the pinned tool says.`, hint);
  }
  return Object.assign(present ?? { name, enabled: true }, { operation, hash: pin, approved: true });
}

function failure(server: string, thrown: unknown): LoregateError {
  const { code, message, hint } = asLoregateError(thrown);
  const cause = message.replace(" Nothing was changed.", "");
  return new LoregateError(code, `${server}: ${cause} Nothing was changed.`, hint, { cause: thrown });
}
