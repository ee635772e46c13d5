import { modelFetch } from "./http.ts";
import { type Endpoint, missingKey, type Provider, refusal, withoutBounds } from "./provider.ts";

interface Completion {
  model?: string;
  choices?: { finish_reason?: string; message?: { content?: string | null; refusal?: string | null } }[];
}

/** A hosted model may reason before it answers, and that counts against the limit. */
const REASONING_TOKENS = 8000;
const OPENAI_MODELS = /^api\.openai\.com$|\.openai\.azure\.com$/;

/** OpenAI's chat completions, which most other servers speak too. */
export const openai: Provider = {
  async complete(endpoint, { system, prompt, schema, replyTokens, signal }) {
    const isOpenAi = OPENAI_MODELS.test(new URL(endpoint.url ?? "").hostname);
    const body = {
      model: endpoint.model,
      messages: [
        { role: "system", content: system },
        { role: "user", content: prompt },
      ],
      response_format: {
        type: "json_schema",
        json_schema: { name: "reply", strict: true, schema: isOpenAi ? withoutBounds(schema) : schema },
      },
      // OpenAI's own models refuse the two keys that every other server knows.
      ...(isOpenAi
        ? { max_completion_tokens: replyTokens + REASONING_TOKENS }
        : { max_tokens: replyTokens, temperature: 0 }),
    };
    const response = await send(endpoint, signal, "chat/completions", body);
    const { model, choices } = (await response.json()) as Completion;
    const { finish_reason, message } = choices?.[0] ?? {};
    const isRefused = Boolean(message?.refusal) || finish_reason === "content_filter";
    return {
      text: message?.content ?? "",
      model,
      end: isRefused ? "refused" : finish_reason === "length" ? "cut" : "complete",
    };
  },

  check: async (endpoint, signal) => (await send(endpoint, signal, "models")).text(),
};

function isOpenAiItself({ url = "" }: Endpoint): boolean {
  return new URL(url).hostname === "api.openai.com";
}

async function send(endpoint: Endpoint, signal: AbortSignal, route: string, body?: object): Promise<Response> {
  const url = new URL(endpoint.url ?? "");
  url.pathname = `${url.pathname.replace(/(\/chat\/completions)?\/*$/, "") || "/v1"}/${route}`;
  // The environment's key is OpenAI's, and goes to nobody else.
  const apiKey = endpoint.apiKey || (isOpenAiItself(endpoint) ? process.env.OPENAI_API_KEY : undefined);
  if (isOpenAiItself(endpoint) && !apiKey) throw missingKey(endpoint, "OPENAI_API_KEY");
  const response = await modelFetch(endpoint, signal)(url, {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw refusal({ ...endpoint, apiKey }, response.status, await response.text());
  return response;
}
