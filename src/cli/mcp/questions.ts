// Answering a server's questions from a shell.
import { LoregateError } from "../../base/errors.ts";
import { isJsonObject, type JsonObject, jsonIn } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import { type AskUser, unanswerable } from "../../gateway/code-mode-client.ts";
import type { Answers, Message } from "../../gateway/upstreams/client-side.ts";
import { printable } from "../output.ts";

type Prompt = (text: string) => Promise<string>;

/** From the answers that were given beforehand, in order, and then from the terminal. Undefined if there is neither. */
export function userAsker(server: string, given: readonly string[]): AskUser | undefined {
  const prepared = given.map(answerOf);
  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
  if (!hasTerminal && prepared.length === 0) return undefined;
  let earlier: Promise<unknown> = Promise.resolve();
  return (questions, signal) => {
    const answering = earlier.then(async () => {
      const answers: Answers = {};
      for (const [key, question] of Object.entries(questions)) {
        const canAnswer = question.method === "elicitation/create" && (hasTerminal || prepared.length > 0);
        if (!canAnswer) throw unanswerable({ [key]: question });
        answers[key] = prepared.shift() ?? (await askOnTerminal(server, question, signal));
      }
      return answers;
    });
    earlier = answering.catch(() => {});
    return answering;
  };
}

function answerOf(text: string): JsonObject {
  if (["accept", "decline", "cancel"].includes(text)) return { action: text };
  const content = jsonIn(text);
  if (isJsonObject(content)) return { action: "accept", content };
  const hint = `Give a form's fields, such as '{"name": "Ann"}', or one of accept, decline and cancel. Nothing was sent.`;
  throw new LoregateError("invalid_arguments", "An --answer is not a JSON object.", hint);
}

async function askOnTerminal(server: string, { params = {} }: Message, signal: AbortSignal): Promise<JsonObject> {
  const terminal = (await import("node:readline")).createInterface({ input: process.stdin, output: process.stderr });
  const lines = terminal[Symbol.asyncIterator]();
  const close = () => terminal.close();
  terminal.on("SIGINT", close);
  signal.addEventListener("abort", close);
  const prompt: Prompt = async (text) => {
    terminal.setPrompt(printable(text));
    terminal.prompt();
    const { done, value } = await lines.next();
    if (done) throw new Error("The input has ended.");
    return value.trim();
  };
  try {
    const isPage = params.mode === "url";
    console.error(printable(`${server} asks: ${textOf(params.message)}${isPage ? `\n${textOf(params.url)}` : ""}`));
    const agreement = await prompt(isPage ? "Open that page, then press Enter, or n to decline: " : "Answer? [Y/n] ");
    if (/^n/i.test(agreement)) return { action: "decline" };
    return { action: "accept", ...(!isPage && { content: await fillIn(objectOf(params.requestedSchema), prompt) }) };
  } catch {
    return { action: "cancel" };
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}

async function fillIn({ properties, required }: JsonObject, prompt: Prompt): Promise<JsonObject> {
  const content: [string, unknown][] = [];
  for (const [name, field] of Object.entries(objectOf(properties))) {
    const value = await askFor(name, objectOf(field), listOf(required).includes(name), prompt);
    if (value !== undefined) content.push([name, value]);
  }
  return Object.fromEntries(content);
}

async function askFor(name: string, field: JsonObject, isRequired: boolean, prompt: Prompt): Promise<unknown> {
  const choices = choicesOf(field.type === "array" ? objectOf(field.items) : field);
  const form = field.type === "boolean" ? "y/n" : choices.join(field.type === "array" ? ", " : " | ");
  const notes = [textOf(field.description), form, field.default !== undefined && `default ${field.default}`];
  const about = notes.filter(Boolean).join("; ");
  for (;;) {
    const typed = await prompt(`${textOf(field.title) || name}${about && ` (${about})`}: `);
    if (typed === "" && (field.default !== undefined || !isRequired)) return field.default;
    const value = typed === "" ? undefined : typedValue(typed, field, choices);
    if (value !== undefined) return value;
    console.error(
      printable(`Expected ${form || (field.type === "string" ? "some text" : `a value of type ${field.type}`)}.`),
    );
  }
}

function choicesOf(field: JsonObject): string[] {
  return [...listOf(field.enum), ...listOf(field.oneOf ?? field.anyOf).map((one) => objectOf(one).const)].map(String);
}

/** Undefined for what does not fit the field. */
function typedValue(typed: string, { type }: JsonObject, choices: readonly string[]): unknown {
  const isChoice = (text: string) => choices.length === 0 || choices.includes(text);
  if (type === "boolean") return /^(y|yes|true|n|no|false)$/i.test(typed) ? /^[yt]/i.test(typed) : undefined;
  if (type === "integer") return Number.isSafeInteger(Number(typed)) ? Number(typed) : undefined;
  if (type === "number") return Number.isFinite(Number(typed)) ? Number(typed) : undefined;
  if (type !== "array") return isChoice(typed) ? typed : undefined;
  const items = typed.split(",").map((item) => item.trim());
  return items.every(isChoice) ? items : undefined;
}
