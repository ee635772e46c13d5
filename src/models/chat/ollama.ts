import { type ChatRequest, Ollama } from "ollama";
import { countTokens } from "../../base/tokens.ts";
import { modelFetch } from "./http.ts";
import { type Endpoint, type Provider, refusal, THINKING_TOKENS, TOKENIZER_MARGIN, unavailable } from "./provider.ts";

export const ollama: Provider = {
  async complete(endpoint, { system, prompt, schema, replyTokens, mayThink, signal }) {
    // A larger context would make Ollama load the model again.
    const unused = () => endpoint.contextTokens - Math.ceil(countTokens(system + prompt) * TOKENIZER_MARGIN);
    const limit = mayThink ? Math.max(replyTokens, Math.min(replyTokens + THINKING_TOKENS, unused())) : replyTokens;
    const request: ChatRequest & { stream: false; truncate: boolean } = {
      model: endpoint.model,
      messages: [
        { role: "system", content: system },
        { role: "user", content: prompt },
      ],
      format: schema,
      stream: false,
      // gpt-oss cannot stop thinking, and with `false` may answer nothing.
      think: endpoint.model.includes("gpt-oss") && "low",
      // Without these two, a long prompt is cut and nobody is told.
      truncate: false,
      options: { num_ctx: endpoint.contextTokens, num_predict: limit, temperature: 0 },
    };
    const reply = await clientOf(endpoint, signal)
      .chat(request)
      .catch((error) => Promise.reject(explained(endpoint, error)));
    const isCut = reply.done_reason === "length" || reply.done === false;
    return { text: reply.message?.content ?? "", model: reply.model, end: isCut ? "cut" : "complete" };
  },

  check: (endpoint, signal) =>
    clientOf(endpoint, signal)
      .show({ model: endpoint.model })
      .catch((error) => Promise.reject(explained(endpoint, error))),

  async contextTokens(endpoint, signal) {
    const { model_info } = await clientOf(endpoint, signal).show({ model: endpoint.model });
    const size: unknown = Object.entries(model_info ?? {}).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1];
    return typeof size === "number" ? size : undefined;
  },
};

function clientOf(endpoint: Endpoint, signal: AbortSignal): Ollama {
  return new Ollama({
    host: endpoint.url,
    headers: endpoint.apiKey ? { authorization: `Bearer ${endpoint.apiKey}` } : undefined,
    fetch: modelFetch(endpoint, signal, "Start Ollama with `ollama serve`"),
  });
}

function explained(endpoint: Endpoint, error: unknown): unknown {
  if (!(error instanceof Error && "status_code" in error)) return error;
  if (error.status_code === 404 && /model/i.test(error.message)) {
    return unavailable(`Ollama does not have the model ${endpoint.model}.`, `Run \`ollama pull ${endpoint.model}\`.`);
  }
  return refusal(endpoint, Number(error.status_code), error.message);
}
