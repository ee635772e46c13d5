import { LoregateError } from "../../base/errors.ts";
import type { Adapter } from "./adapter.ts";
import type { SourceKind } from "./source.ts";

/** Loaded on demand, so that a call pays for one protocol only. */
const ADAPTERS: Partial<Record<SourceKind, () => Promise<{ adapter: Adapter }>>> = {
  openapi: () => import("./openapi/adapter.ts"),
  grpc: () => import("./grpc/adapter.ts"),
  thrift: () => import("./thrift/adapter.ts"),
  // Describes itself
  mcp: () => import("./mcp/adapter.ts"),
};

export async function adapterFor(kind: SourceKind): Promise<Adapter> {
  const load = ADAPTERS[kind];
  if (!load) throw new LoregateError("internal", `There is no adapter for ${kind}.`, "Upgrade loregate.");
  return (await load()).adapter;
}
