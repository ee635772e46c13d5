// Stands in for Ollama, an OpenAI-compatible server and the Claude API, and refuses what they would refuse.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readAll } from "node:stream/consumers";

export const STAND_IN_KEY = "stand-in-key";
/** Fewer than any real vocabulary manages on code, so a prompt that fits here fits there. */
const CHARS_PER_TOKEN = 3;

class Refusal extends Error {
  constructor(status, message, headers = {}) {
    super(message);
    Object.assign(this, { status, headers });
  }
}

function demand(condition, message, status = 400) {
  if (!condition) throw new Refusal(status, message);
}

function demandOnly(body, keys) {
  for (const key of Object.keys(body)) demand(keys.split(" ").includes(key), `${key}: Extra inputs are not permitted`);
}

function demandStrict(schema, { mayHaveBounds }) {
  if (schema.type === "object") {
    demand(schema.additionalProperties === false, "additionalProperties must be false");
    demand(String(schema.required) === String(Object.keys(schema.properties)), "every property must be required");
  }
  demand(mayHaveBounds || !Object.keys(schema).some((key) => /^(min|max)/.test(key)), "bounds are not supported");
  for (const inner of [schema.items ?? [], ...Object.values(schema.properties ?? {})].flat())
    demandStrict(inner, { mayHaveBounds });
}

const contentOf = (messages, role) => messages.find((message) => message.role === role)?.content;

const PROTOCOLS = {
  "/api/chat": {
    read(body) {
      demandOnly(body, "model messages format stream think truncate options keep_alive");
      demand(body.stream === false && body.truncate === false, "the stand-in neither streams nor truncates");
      const [system, prompt] = [contentOf(body.messages, "system"), contentOf(body.messages, "user")];
      const size = (system.length + prompt.length) / CHARS_PER_TOKEN + body.options.num_predict;
      demand(size <= body.options.num_ctx, "the input length exceeds the context length");
      return { system, prompt, schema: body.format, limit: body.options.num_predict };
    },
    reply: (model, content, end) => ({
      model,
      message: { role: "assistant", content: end === "refusal" ? "I cannot help with that." : content },
      done: true,
      done_reason: end === "cut" ? "length" : "stop",
    }),
    error: (message) => ({ error: message }),
  },
  "/v1/chat/completions": {
    read(body, headers) {
      demand(headers.authorization === `Bearer ${STAND_IN_KEY}`, "Incorrect API key provided", 401);
      demandOnly(body, "model messages response_format max_tokens temperature");
      const { type, json_schema } = body.response_format;
      demand(type === "json_schema" && json_schema.name, "response_format needs a named json_schema");
      demandStrict(json_schema.schema, { mayHaveBounds: true });
      return {
        system: contentOf(body.messages, "system"),
        prompt: contentOf(body.messages, "user"),
        schema: json_schema.schema,
      };
    },
    reply(model, content, end) {
      const message = end === "refusal" ? { content: null, refusal: "I cannot help with that." } : { content };
      return {
        object: "chat.completion",
        model,
        choices: [{ index: 0, message, finish_reason: end === "cut" ? "length" : "stop" }],
      };
    },
    error: (message) => ({ error: { message, type: "invalid_request_error" } }),
  },
  "/v1/messages": {
    read(body, headers) {
      const key = headers["x-api-key"] ?? /^Bearer (.*)/.exec(headers.authorization)?.[1];
      demand(key === STAND_IN_KEY, "invalid API key", 401);
      demand(headers["anthropic-version"] && body.max_tokens > 0, "anthropic-version and max_tokens are required");
      demandOnly(body, "model messages system max_tokens output_config");
      demand(
        body.messages.every(({ role }) => role !== "system"),
        "use the top-level system parameter",
      );
      demandStrict(body.output_config.format.schema, { mayHaveBounds: false });
      return {
        system: body.system,
        prompt: contentOf(body.messages, "user"),
        schema: body.output_config.format.schema,
      };
    },
    reply: (model, text, end) => ({
      type: "message",
      role: "assistant",
      model,
      content: [{ type: "text", text }],
      stop_reason: { cut: "max_tokens", refusal: "refusal" }[end] ?? "end_turn",
    }),
    error: (message) => ({ type: "error", error: { type: "api_error", message } }),
  },
};

/** The numbered spans of a prompt of the wiki. */
function spansIn(prompt) {
  const frames = prompt.matchAll(/<(span-\w+) number="(\d+)" file="([^"]*)">\n([\s\S]*?)\n<\/\1>/g);
  return [...frames].map(([, , number, file, text]) => ({ number: Number(number), file, text }));
}

/**
 * `answer` gets {model, system, prompt, schema, spans} and gives the reply's JSON value, or {fault}: "garbage", "cut",
 * "refusal", "hang", "reset", "busy" (429), "broken" (500) or [status, message].
 * A model named "absent" is not there.
 */
export async function startModels(answer, { contextLength = 131_072 } = {}) {
  const models = { answer, calls: [] };
  const serve = async (request, protocol) => {
    const body = JSON.parse((await readAll(request)) || "{}");
    demand(body.model !== "absent" && !request.url.endsWith("/absent"), "model 'absent' not found", 404);
    if (request.url === "/api/show") return { model_info: { "llama.context_length": contextLength } };
    if (request.url.startsWith("/v1/models")) return {};
    demand(protocol && request.method === "POST", "404 page not found", 404);
    const call = { model: body.model, ...protocol.read(body, request.headers), time: Date.now() };
    demand((body.options?.num_ctx ?? 0) <= contextLength, "num_ctx is above the model's context length");
    call.spans = spansIn(call.prompt);
    models.calls.push(call);

    const { fault, answeredBy = body.model, ...value } = await models.answer(call);
    if (fault === "reset") request.socket.destroy();
    if (fault === "hang" || fault === "reset") await new Promise(() => {});
    if (fault === "busy") throw new Refusal(429, "rate limit exceeded", { "retry-after": "1" });
    if (Array.isArray(fault)) throw new Refusal(...fault);
    demand(fault !== "broken", "the model crashed", 500);
    return protocol.reply(
      answeredBy,
      { garbage: "Certainly! {claims:", cut: '{"claims": [{"te' }[fault] ?? JSON.stringify(value),
      fault,
    );
  };
  const server = createServer(async (request, response) => {
    const protocol = PROTOCOLS[request.url];
    const send = (status, value, headers) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
    try {
      send(200, await serve(request, protocol));
    } catch (error) {
      send(error.status ?? 400, (protocol ?? PROTOCOLS["/api/chat"]).error(error.message), error.headers);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(models, {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}

/** A writer that makes one true claim for each function or class that it is shown, and a verifier that agrees. */
export function agreeable({ schema, spans }) {
  if (schema.properties.finding) return { reason: "The spans show it.", spans: [1], finding: "supported" };
  if (schema.properties.text) return { text: "" };
  const named = spans.flatMap(({ number, text }) => {
    const name = /\b(?:def|function|class) (\w+)/.exec(text)?.[1];
    return name ? { spans: [number], text: `The code defines \`${name}\`.` } : [];
  });
  return {
    claims: named.slice(0, 14).map((claim, index) => ({ topic: index === 0 ? "purpose" : "how_it_works", ...claim })),
  };
}
