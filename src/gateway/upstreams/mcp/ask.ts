import type { RequestContext } from "../adapter.ts";
import { type Answers, InputRequired, type Questions, type Resumption } from "../client-side.ts";

/** Puts a server's questions to the client of a call. The time that it takes is not held against the server. */
export async function askClient(
  { client, deadline, signal: cancelled }: RequestContext,
  questions: Questions,
  { signal = cancelled, resumption }: { signal?: AbortSignal; resumption?: Resumption } = {},
): Promise<Answers> {
  const resume = deadline?.pause();
  try {
    if (!client)
      throw new InputRequired({}, undefined, { hint: "Call it from an MCP client, or with `loregate mcp call`." });
    return await client.ask(questions, signal, resumption);
  } finally {
    resume?.();
  }
}
