import Anthropic, { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import { modelFetch } from "./http.ts";
import {
  type Endpoint,
  missingKey,
  type Provider,
  type Reply,
  refusal,
  THINKING_TOKENS,
  withoutBounds,
} from "./provider.ts";

/** The caller's signal is what ends a call. */
const NEVER_MS = 2 ** 31 - 1;
/** After any other stop, the text need not match the schema. */
const ENDS: Record<string, Reply["end"]> = { end_turn: "complete", refusal: "refused" };

export const anthropic: Provider = {
  alwaysLetsThink: true,

  async complete(endpoint, { system, prompt, schema, replyTokens, signal }) {
    const message = await withClient(endpoint, signal, (client) =>
      client.messages.create({
        model: endpoint.model,
        max_tokens: replyTokens + THINKING_TOKENS,
        system,
        messages: [{ role: "user", content: prompt }],
        output_config: { format: { type: "json_schema", schema: withoutBounds(schema) } },
      }),
    );
    const text = message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
    return { text, model: message.model, end: ENDS[message.stop_reason ?? ""] ?? "cut" };
  },

  check: (endpoint, signal) => withClient(endpoint, signal, (client) => client.models.retrieve(endpoint.model)),
};

async function withClient<Result>(
  endpoint: Endpoint,
  signal: AbortSignal,
  call: (client: Anthropic) => Promise<Result>,
): Promise<Result> {
  const apiKey = endpoint.apiKey || process.env.ANTHROPIC_API_KEY;
  if (!apiKey) throw missingKey(endpoint, "ANTHROPIC_API_KEY");
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL: endpoint.url?.replace(/\/v1\/?$/, ""),
    fetch: modelFetch(endpoint, signal, "Check the connection"),
    maxRetries: 0,
    timeout: NEVER_MS,
  });
  try {
    return await call(client);
  } catch (error) {
    if (error instanceof APIConnectionError) throw error.cause ?? error;
    if (!(error instanceof APIError) || !error.status) throw error;
    throw refusal({ ...endpoint, apiKey }, error.status, error.message.replace(/^\d+ /, ""));
  }
}
