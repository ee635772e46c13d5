import { LoregateError } from "../base/errors.ts";
import { nearest } from "../base/nearest.ts";
import type { Limits } from "../base/settings/limits.ts";
import { TOOLS } from "./all.ts";
import { argumentsOf, type Tool } from "./define.ts";

export interface ParsedCall {
  tool: Tool;
  input: Record<string, unknown>;
  maxTokens?: number;
  cursor?: string;
}

const MISSING = "is required";
const sayMissing = ({ input }: { input?: unknown }) => (input === undefined ? MISSING : undefined);

const schemas = new Map<Tool, ReturnType<typeof argumentsOf>>();

export function parseCall(name: string, given: unknown, limits: Limits): ParsedCall {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool) {
    const names = TOOLS.map((candidate) => candidate.name);
    const hint = `Did you mean ${nearest(name, names)}? The tools are ${names.join(", ")}.`;
    throw new LoregateError("unknown_tool", `There is no tool named "${name.slice(0, 80)}".`, hint);
  }
  const schema = schemas.get(tool) ?? argumentsOf(tool);
  schemas.set(tool, schema);

  const { data, error } = schema.safeParse(withoutNulls(given ?? {}), { error: sayMissing, jitless: true });
  if (!data) {
    const known = Object.keys(schema.shape);
    // A wrong name most likely stands for the argument that is missing.
    const missing = error.issues.filter(({ message }) => message === MISSING).map(({ path }) => String(path[0]));
    const problems = error.issues.slice(0, 3).map((issue) => {
      if (issue.code !== "unrecognized_keys") return `${issue.path.join(".") || "arguments"}: ${issue.message}`;
      const key = issue.keys[0]?.slice(0, 80) ?? "";
      return `unknown argument "${key}" (did you mean "${nearest(key, missing.length > 0 ? missing : known)}"?)`;
    });
    throw new LoregateError("invalid_arguments", problems.join("; "), `${name} takes ${known.join(", ")}.`);
  }
  const { max_tokens, cursor, ...input } = data;
  checkLimits(input, limits);
  return { tool, input, maxTokens: max_tokens, cursor };
}

/** Some models send null for an argument that they mean to leave out. */
function withoutNulls(given: unknown): unknown {
  if (typeof given !== "object" || given === null || Array.isArray(given)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}

function checkLimits(input: Record<string, unknown>, limits: Limits): void {
  const refuse = (problem: string, setting: keyof Limits) =>
    new LoregateError(
      "limit_exceeded",
      `${problem}; the limit is ${limits[setting].toLocaleString("en")}.`,
      `Ask for less, or raise limits.${setting} in loregate.yaml.`,
    );
  if (typeof input.depth === "number" && input.depth > limits.graph_depth) {
    throw refuse(`depth is ${input.depth}`, "graph_depth");
  }
  for (const [key, value] of Object.entries(input)) {
    const isDiff = key === "diff" || (key === "target" && input.intent === "review");
    const setting = isDiff ? "request_bytes" : "query_chars";
    if (typeof value === "string" && value.length > limits[setting]) {
      throw refuse(`${key} has ${value.length.toLocaleString("en")} characters`, setting);
    }
  }
}
