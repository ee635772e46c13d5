import { endsInAction } from "../../idl/actions.ts";
import type { Access, Annotations, Operation, SkippedOperation } from "../../idl/operation.ts";
import type { JsonSchema } from "../../idl/schema.ts";
import type { Feature } from "../upstreams/adapter.ts";
import { shownSource, withoutSecretVariables } from "../upstreams/secrets.ts";
import type { Source, SourceKind } from "../upstreams/source.ts";
import type { HealthLog } from "./health.ts";
import { type Difference, isSame, pendingOf, rejectedOf, reviewId, takeSource, withheldTools } from "./review.ts";
import type { Health, ServerRecord, ServerState, ToolEntry } from "./state.ts";
import { canonicalJson, type RegistryStore } from "./store.ts";
import { servedName } from "./tool-names.ts";

export interface ServerSummary {
  name: string;
  kind: SourceKind;
  owner: string | null;
  enabled: boolean;
  tools: number;
  enabled_tools: number;
  pending: number;
  rejected?: number;
  version: number;
  health: Health;
  origin?: string;
}

export interface ToolView {
  name: string;
  /** Where its owner gave it another. */
  source_name?: string;
  operation: string;
  access: Access;
  enabled: boolean;
  /** Enabled, but not served until a change to it is approved. */
  withheld?: true;
  edited?: true;
  description: string;
  inputSchema: JsonSchema;
  annotations: Annotations;
  _meta?: Operation["_meta"];
}

export interface ServerView extends Omit<ServerSummary, "tools"> {
  description: string;
  source: Source;
  /** Whether a person has approved its command or address. */
  trusted: boolean;
  features: Feature[];
  tools: ToolView[];
  skipped: SkippedOperation[];
}

/** Both sides as text, ready to be compared line by line. */
export interface FieldChange {
  field: string;
  before: string;
  after: string;
  /** What the owner set in its place, which stays in force whatever is decided. */
  hidden_by?: string;
}

export interface PendingChange {
  kind: Difference["kind"];
  tool?: string;
  fields: FieldChange[];
}

export interface Review {
  server: string;
  /** Names exactly these changes, for `approve` and `reject`. */
  id: string;
  changes: PendingChange[];
  /** Those that were turned down, and that `reopen` puts up again. */
  rejected: PendingChange[];
}

export const descriptionOf = ({ description, described }: ServerState) => description ?? described.description;

/** The source with the address that calls go to. */
export function sourceInForce({ source, described }: ServerState): Source {
  if (source.address !== undefined || described.address === undefined) return source;
  // A description is the upstream's text, which must not read the gateway's environment.
  return { ...source, address: source.literal ? described.address : described.address.replace(/\$(?=\{)/g, "$$$$") };
}

/** A pin may be older than the rule that knows its path as an action. Only its owner's word keeps such a tool a read. */
export function accessInForce({ edits, operation }: ToolEntry, pinned: Access = "write"): Access {
  return (
    edits?.access ?? (pinned === "read" && operation.startsWith("GET /") && endsInAction(operation) ? "write" : pinned)
  );
}

/** A definition with its owner's edits. */
export function editedDefinition(definition: Operation, entry: ToolEntry): Operation {
  return { ...definition, ...entry.edits, access: accessInForce(entry, definition.access) };
}

export class RegistryViews {
  constructor(
    private readonly store: RegistryStore,
    private readonly health: HealthLog,
    private readonly record: (name: string) => ServerRecord,
  ) {}

  list(): ServerSummary[] {
    return this.store.records().map((record) => this.#summaryOf(record));
  }

  summary(name: string): ServerSummary {
    return this.#summaryOf(this.record(name));
  }

  show(name: string): ServerView {
    const record = this.record(name);
    const { state, findings } = record;
    const withheld = withheldTools(record);
    const tools = state.tools.map((entry): ToolView => {
      const { name, operation, access, description, inputSchema, annotations, _meta } = editedDefinition(
        this.store.definition(entry.hash),
        entry,
      );
      const marks = {
        ...(entry.enabled && withheld.has(entry.name) && { withheld: true as const }),
        ...(entry.edits && { edited: true as const }),
        ...(entry.edits?.name && { source_name: entry.name }),
      };
      return {
        name,
        operation,
        access,
        enabled: entry.enabled,
        ...marks,
        description,
        inputSchema,
        annotations,
        _meta,
      };
    });
    const { tools: _, ...summary } = this.#summaryOf(record);
    return {
      ...summary,
      description: descriptionOf(state),
      source: shownSource(sourceInForce(state)),
      trusted: state.trusted,
      features: state.described.features ?? [],
      tools,
      skipped: findings.reading?.skipped ?? [],
    };
  }

  review(name: string): Review {
    const record = this.record(name);
    const pending = pendingOf(record);
    const changeOf = (difference: Difference): PendingChange => {
      const edits = editsOver(record.state, difference);
      return {
        kind: difference.kind,
        ...("tool" in difference && { tool: servedName(difference.tool) }),
        fields: this.#fieldsOf(record.state, difference).map((change) =>
          edits[change.field] ? { ...change, hidden_by: edits[change.field] } : change,
        ),
      };
    };
    const rejected = rejectedOf(record).map(changeOf);
    return { server: name, id: reviewId(pending), changes: pending.map(changeOf), rejected };
  }

  /** The texts, schemas and source that differ between the version in force and another. */
  changesTo(name: string, after: ServerState): Pick<PendingChange, "tool" | "fields">[] {
    const before = this.record(name).state;
    const ofServer = (state: ServerState) => ({ ...sourceInForce(state), description: descriptionOf(state) });
    const definitionOf = (entry: ToolEntry) => editedDefinition(this.store.definition(entry.hash), entry);
    const present = new Map(before.tools.map((entry) => [entry.name, entry]));
    const ofTools = after.tools.flatMap((entry) => {
      const was = present.get(entry.name);
      if (was?.hash === entry.hash && isSame(was.edits, entry.edits)) return [];
      return {
        tool: servedName(was ?? entry),
        fields: withoutKeys(
          compare<Partial<Operation>>(was ? definitionOf(was) : {}, definitionOf(entry)),
          before,
          after,
        ),
      };
    });
    const shown = (server: ReturnType<typeof ofServer>) => ({ ...server, ...shownSource(server) });
    return [{ fields: compare(ofServer(before), ofServer(after), shown) }, ...ofTools].filter(
      ({ fields }) => fields.length > 0,
    );
  }

  #fieldsOf(state: ServerState, difference: Difference): FieldChange[] {
    if (difference.kind === "source") {
      const after = { ...state };
      takeSource(after, difference.source);
      return compare(state.source, after.source, shownSource);
    }
    if (difference.kind === "server") {
      return compare(state.described, difference.described, (described) => ({
        ...described,
        address: shownSource({ ...state.source, address: described.address }).address,
      }));
    }
    const before = this.store.definition(difference.tool.hash);
    if (difference.kind === "changed")
      return withoutKeys(compare(before, this.store.definition(difference.hash)), state);
    if (difference.kind === "removed") return [{ field: "operation", before: before.operation, after: "" }];
    return [
      {
        field: "description",
        before: editedDefinition(before, difference.tool).description,
        after: difference.description,
      },
    ];
  }

  #summaryOf(record: ServerRecord): ServerSummary {
    const { name, version, state } = record;
    return {
      name,
      kind: state.source.kind,
      owner: state.owner ?? null,
      enabled: state.enabled,
      tools: state.tools.length,
      enabled_tools: state.tools.filter((tool) => tool.enabled).length,
      pending: pendingOf(record).length,
      rejected: rejectedOf(record).length || undefined,
      version,
      health: this.health.of(name),
      origin: state.origin,
    };
  }
}

/** By field, what the owner has put in place of that which a difference changes. */
function editsOver({ description, source }: ServerState, difference: Difference): Record<string, string | undefined> {
  if (difference.kind === "server") return { description, address: shownSource(source).address };
  return difference.kind === "changed" ? { ...difference.tool.edits } : {};
}

/** Without the keys that these states put into an operation's own address. */
function withoutKeys(changes: readonly FieldChange[], ...states: ServerState[]): FieldChange[] {
  const scrub = (text: string) => states.reduce((rest, { source }) => withoutSecretVariables(rest, source), text);
  return changes.map(({ field, before, after }) => ({ field, before: scrub(before), after: scrub(after) }));
}

function compare<Value extends object>(before: Value, after: Value, show = (value: Value) => value): FieldChange[] {
  const text = (value: Value, field: keyof Value) => {
    const shown = show(value)[field];
    return typeof shown === "string" ? shown : canonicalJson(shown, 2);
  };
  return (Object.keys({ ...before, ...after }) as (keyof Value & string)[])
    .filter((field) => !isSame(before[field], after[field]))
    .map((field) => ({ field, before: text(before, field), after: text(after, field) }));
}
