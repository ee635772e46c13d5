// Putting a server's questions to a client.
import { randomUUID } from "node:crypto";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { objectOf, textOf } from "../../base/json-values.ts";
import {
  type Answers,
  type ClientSide,
  type Message,
  NoAnswer,
  type Questions,
  RPC_CODES,
} from "../upstreams/client-side.ts";

/** Refuses a question that the client has not said it can answer, as the client itself would. */
export function checkCapabilities(questions: Questions, { capabilities, isStateless }: ClientSide): void {
  for (const { method, params } of Object.values(questions)) {
    const [capability = ""] = String(method).split("/");
    const declared = Object.hasOwn(capabilities, capability) ? capabilities[capability] : undefined;
    const needsUrl = params?.mode === "url";
    if (declared && (!needsUrl || objectOf(declared).url)) continue;
    const message = `The client does not support ${capability}${needsUrl ? " by URL" : ""}.`;
    if (!isStateless) throw new NoAnswer({ code: RPC_CODES.methodNotFound, message });
    const data = { requiredCapabilities: { [capability]: needsUrl ? { url: {} } : {} } };
    throw new NoAnswer({ code: RPC_CODES.missingCapability, message, data });
  }
}

export type Send = (message: JsonObject) => Promise<void>;

/** The requests that wait for one client's answer, in the protocols where a server can send any. */
export class OpenQuestions {
  readonly #waiting = new Map<unknown, (response: JsonObject) => void>();

  async ask(questions: Questions, send: Send, signal: AbortSignal, patienceMs: number): Promise<Answers> {
    const answers = Object.entries(questions).map(async ([key, question]) => {
      const { result, error } = await this.#askOne(question, send, signal, patienceMs);
      if (isJsonObject(result)) return [key, result] as const;
      const { code, message, data } = objectOf(error);
      throw new NoAnswer({ code: Number(code) || RPC_CODES.internal, message: textOf(message), data });
    });
    return Object.fromEntries(await Promise.all(answers));
  }

  /** False if it answers nothing that waits here. */
  take(response: JsonObject): boolean {
    const settle = this.#waiting.get(response.id);
    settle?.(response);
    return settle !== undefined;
  }

  close(): void {
    for (const settle of this.#waiting.values()) settle({ error: { message: "The client is gone." } });
  }

  #askOne({ method, params }: Message, send: Send, signal: AbortSignal, patienceMs: number): Promise<JsonObject> {
    // Unique, since replicas share a session.
    const id = randomUUID();
    return new Promise((resolve) => {
      const settle = (response: JsonObject) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", withdraw);
        this.#waiting.delete(id);
        resolve(response);
      };
      const giveUp = (message: string) => {
        send({ method: "notifications/cancelled", params: { requestId: id } }).catch(() => {});
        settle({ error: { message } });
      };
      const withdraw = () => giveUp("The question was withdrawn.");
      const timer = setTimeout(giveUp, patienceMs, "No answer came within `limits.question_seconds`.");
      signal.addEventListener("abort", withdraw);
      this.#waiting.set(id, settle);
      // Only 2025 has this id, and demands it.
      const sent = params?.mode === "url" ? { elicitationId: id, ...params } : params;
      send({ id, method, ...(sent && { params: sent }) }).catch(() =>
        settle({ error: { message: "The client cannot be reached." } }),
      );
    });
  }
}
