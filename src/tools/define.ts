import * as z from "zod";
import type { Settings } from "../base/settings/schema.ts";
import type { GraphNode } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import type { Draft } from "./draft.ts";

/** A gateway tool that stands for an operation. */
export interface OperationTool {
  server: string;
  name: string;
  operation: string;
}

export interface ToolContext extends Reading {
  readonly maxTokens: number;
  /** The tokens that a draft would take uncut, `meta` included: for a tool that fits its own answer. */
  sizeOf(draft: Draft): number;
  /** The gateway's tools for these operations that the caller may see. */
  toolsFor(operations: readonly GraphNode[]): Promise<OperationTool[]>;
}

export interface Tool<Input = Record<string, unknown>> {
  name: string;
  /** The first sentence says when to call it. */
  description: string;
  /** Without `max_tokens` and `cursor`, which every tool takes. */
  input: z.ZodObject;
  /** Whether its budget is `pack.default_tokens` rather than 4,000. */
  isLarge?(input: Input): boolean;
  run(input: Input, context: ToolContext): Draft | Promise<Draft>;
}

const DEFAULT_TOKENS = 4000;

export function defineTool<Shape extends z.ZodRawShape>(
  tool: Omit<Tool<z.infer<z.ZodObject<Shape>>>, "input"> & { input: z.ZodObject<Shape> },
): Tool {
  return tool as unknown as Tool;
}

/** All of a tool's arguments. */
export function argumentsOf(tool: Tool) {
  return z.strictObject({
    ...tool.input.shape,
    max_tokens: z.int().min(500).max(50_000).optional(),
    cursor: z.string().optional(),
  });
}

export function defaultBudget(tool: Tool, input: Record<string, unknown>, settings: Settings): number {
  return tool.isLarge?.(input) ? settings.pack.default_tokens : DEFAULT_TOKENS;
}
