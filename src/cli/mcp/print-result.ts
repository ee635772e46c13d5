import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { jsonIn, parseJson } from "../../base/json.ts";
import { maskCountsOf } from "../../gateway/guard/masking/masks.ts";
import { splitNotes } from "../../gateway/result-notes.ts";
import { shapeOfText } from "../../gateway/results/shape.ts";
import { type ToolResult, UpstreamError } from "../../gateway/upstreams/adapter.ts";
import { printable } from "../output.ts";

type Block = ToolResult["content"][number];

/** Prints a call's result as JSON, or writes it to `out` and prints what is there. */
export async function printResult(out: string | undefined, call: () => Promise<ToolResult>): Promise<void> {
  if (out !== undefined) checkWritable(out);
  const result = await call().catch(withDetails);
  if (result.isError) {
    const message = result.content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
    throw new LoregateError(
      "upstream_error",
      message || JSON.stringify(result.structuredContent ?? "The tool failed."),
      "This is the tool's own error.",
    );
  }
  const { content, notes } = splitNotes(result.content);
  for (const { text } of notes) console.error(printable(text));
  const json = jsonOf({ ...result, content });
  const masked = maskCountsOf(result);
  if (out === undefined) {
    const kinds = Object.entries(masked ?? {}).map(([kind, count]) => `${count} ${kind}`);
    if (masked) console.error(printable(`Masked: ${kinds.join(", ")}.`));
    return console.log(json);
  }

  const [only] = content.length === 1 ? content : [];
  const binary = only && binaryOf(only);
  const value = binary ? undefined : parseJson(json);
  const saved = binary?.bytes ?? Buffer.from(typeof value === "string" ? value : `${json}\n`);
  try {
    writeFileSync(out, saved);
  } catch (cause) {
    // The call may have been a write, whose result cannot be had again.
    console.log(json);
    throw new LoregateError(
      "storage_failed",
      `The call was made, but ${out} cannot be written: ${messageOf(cause)}`,
      "Its result is on standard output.",
    );
  }
  const shape = binary?.type ?? (typeof value === "string" ? shapeOfText(value, undefined) : shapeOfText(json, value));
  console.log(JSON.stringify({ file: path.resolve(out), bytes: saved.length, shape, masked }));
}

/** A command's error is its message alone, so that has to hold all that the upstream said. */
function withDetails(error: unknown): never {
  if (error instanceof UpstreamError) {
    const wait =
      error.code === "upstream_error" && error.retryAfterSeconds && `\nRetry-After: ${error.retryAfterSeconds} s`;
    const data = error.data !== undefined && `\ndata: ${JSON.stringify(error.data)}`;
    error.message += `${wait || ""}${data || ""}`;
  }
  // A server's question or error must not steer the terminal.
  if (error instanceof LoregateError) error.message = printable(error.message);
  throw error;
}

/** A JSON reply as it came, else the structured content, else a text as a string, else all blocks. */
function jsonOf({ content, structuredContent }: ToolResult): string {
  const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
  const [text] = content.length === 1 ? texts : [];
  if (
    text !== undefined &&
    (jsonIn(text) !== undefined || /^(-?(0|[1-9]\d*)(\.\d+)?|true|false|null)$/.test(text.trim()))
  )
    return text.trim();
  if (texts.length < content.length) return JSON.stringify({ content, structuredContent });
  if (structuredContent !== undefined) return JSON.stringify(structuredContent);
  if (text?.startsWith('"') && (jsonIn(`[${text}]`) as unknown[] | undefined)?.length === 1) return text.trim();
  return JSON.stringify(text ?? (texts.length > 0 ? texts.map((each) => jsonIn(each) ?? each) : null));
}

function binaryOf(block: Block): { bytes: Buffer; type: string } | undefined {
  if (block.type === "image" || block.type === "audio")
    return { bytes: Buffer.from(block.data, "base64"), type: block.mimeType };
  if (block.type !== "resource" || !("blob" in block.resource)) return undefined;
  return { bytes: Buffer.from(block.resource.blob, "base64"), type: block.resource.mimeType ?? "binary" };
}

/** Before the call, so that no write is made whose result has nowhere to go. */
function checkWritable(file: string): void {
  try {
    const folder = path.dirname(file);
    mkdirSync(folder, { recursive: true });
    if (existsSync(file) && statSync(file).isDirectory()) throw new Error("it is a folder");
    accessSync(existsSync(file) ? file : folder, constants.W_OK);
  } catch (cause) {
    throw new LoregateError(
      "storage_failed",
      `Cannot write ${file}: ${messageOf(cause)}`,
      "Name another file with --out. Nothing was sent.",
    );
  }
}
