import { modelFetch } from "./http.ts";
import {
  type Endpoint,
  missingKey,
  type Provider,
  type Reply,
  type Request,
  refusal,
  THINKING_TOKENS,
  TOO_LONG,
  USED_UP,
  withoutBounds,
} from "./provider.ts";

interface Completion {
  model?: string;
  choices?: {
    finish_reason?: string;
    message?: { content?: string | { type: string; text?: string }[] | null; refusal?: string | null };
  }[];
}

/** From the most exact way to ask for JSON to none. */
const FORMATS = ["bounded", "json_schema", "json_object", "none"] as const;

/** The parts of a request that servers disagree on. */
interface Dialect {
  format: (typeof FORMATS)[number];
  limit: "max_tokens" | "max_completion_tokens" | undefined;
  hasTemperature: boolean;
}

const COMMON: Dialect = { format: "bounded", limit: "max_tokens", hasTemperature: true };
const OPENAI: Dialect = { format: "json_schema", limit: "max_completion_tokens", hasTemperature: false };
const OPENAI_HOSTS = /^api\.openai\.com$|\.openai\.azure\.com$/;

/** The last one that worked, by address and model. */
const dialects = new Map<string, Dialect>();

/** OpenAI's chat completions, which most other servers speak too. What one refuses is asked in a plainer way. */
export const openai: Provider = {
  async complete(endpoint, request) {
    const key = `${endpoint.url} ${endpoint.model}`;
    let dialect = dialects.get(key) ?? (OPENAI_HOSTS.test(new URL(endpoint.url ?? "").hostname) ? OPENAI : COMMON);
    let firstRefusal: Error | undefined;
    for (;;) {
      const answer = await send(endpoint, request.signal, "chat/completions", bodyOf(endpoint, request, dialect));
      if (!answer.refused) {
        dialects.set(key, dialect);
        return replyOf(JSON.parse(answer.text));
      }
      firstRefusal ??= answer.refused;
      const next = plainer(dialect, answer.status, answer.text, request.mayThink);
      if (!next) throw answer.status === 400 && dialect.format === "none" ? firstRefusal : answer.refused;
      dialect = next;
    }
  },

  async check(endpoint, signal) {
    const { refused } = await send(endpoint, signal, "models");
    if (refused) throw refused;
  },
};

function bodyOf({ model }: Endpoint, request: Request, { format, limit, hasTemperature }: Dialect): object {
  const { system, prompt, schema, replyTokens, mayThink } = request;
  const isSchemaSent = format === "bounded" || format === "json_schema";
  const json_schema = { name: "reply", strict: true, schema: format === "bounded" ? schema : withoutBounds(schema) };
  // The newer limit is the one of models that reason.
  const tokens = replyTokens + (mayThink || limit === "max_completion_tokens" ? THINKING_TOKENS : 0);
  return {
    model,
    messages: [
      { role: "system", content: isSchemaSent ? system : `${system}\nReply with one JSON object and nothing else.` },
      { role: "user", content: prompt },
    ],
    ...(format !== "none" && {
      response_format: isSchemaSent ? { type: "json_schema", json_schema } : { type: format },
    }),
    ...(limit && { [limit]: tokens }),
    ...(hasTemperature && { temperature: 0 }),
  };
}

/** Undefined when no other way of asking would help. */
function plainer(dialect: Dialect, status: number, said: string, mayThink: boolean): Dialect | undefined {
  const isRequestAtFault = status === 400 || status === 422;
  if (USED_UP.test(said) || !(isRequestAtFault || /response_format|json_schema|grammar/i.test(said))) return undefined;
  const { format, limit, hasTemperature } = dialect;
  if (limit === "max_tokens" && /unsupported.*max_completion_tokens|use .?max_completion_tokens/i.test(said)) {
    return { ...dialect, limit: "max_completion_tokens" };
  }
  // Without a limit, a server gives all that is left of its context.
  if (limit && mayThink && (TOO_LONG.test(said) || said.includes(limit))) return { ...dialect, limit: undefined };
  if (hasTemperature && /temperature/i.test(said)) return { ...dialect, hasTemperature: false };
  const next = FORMATS[FORMATS.indexOf(format) + 1];
  return next && !TOO_LONG.test(said) ? { ...dialect, format: next } : undefined;
}

function replyOf({ model, choices }: Completion): Reply {
  const { finish_reason, message } = choices?.[0] ?? {};
  if (message?.refusal || finish_reason === "content_filter") return { text: "", model, end: "refused" };
  // Mistral's reasoning models answer in parts, with their thoughts as one.
  const parts = Array.isArray(message?.content) ? message.content : [{ type: "text", text: message?.content }];
  const text = parts.map((part) => (part.type === "text" && part.text) || "").join("");
  return { text, model, end: finish_reason === "length" ? "cut" : "complete" };
}

function isOpenAiItself({ url = "" }: Endpoint): boolean {
  return new URL(url).hostname === "api.openai.com";
}

async function send(endpoint: Endpoint, signal: AbortSignal, route: string, body?: object) {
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
  const { ok, status } = response;
  const text = await response.text();
  return { status, text, refused: ok ? undefined : refusal({ ...endpoint, apiKey }, status, text) };
}
