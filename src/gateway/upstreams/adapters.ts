import type { Adapter } from "./adapter.ts";
import type { SourceKind } from "./source.ts";

/** Loaded on demand, so that a call pays for one protocol only. */
const ADAPTERS: Record<SourceKind, () => Promise<{ adapter: Adapter }>> = {
  openapi: () => import("./openapi/adapter.ts"),
  grpc: () => import("./grpc/adapter.ts"),
  thrift: () => import("./thrift/adapter.ts"),
  mcp: () => import("./mcp/adapter.ts"),
};

export async function adapterFor(kind: SourceKind): Promise<Adapter> {
  return (await ADAPTERS[kind]()).adapter;
}
