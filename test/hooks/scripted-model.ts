import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A stand-in for Anthropic's Messages API on loopback. Each turn is a text, or a tool's name with its input.
 * `heard` has the messages that each turn answered, as JSON.
 */
export async function scriptedModel(turns) {
  const heard = [];
  const server = createServer(async (request, response) => {
    const isMessage = request.method === "POST" && /^\/v1\/messages(\?|$)/.test(request.url);
    if (!isMessage) return response.writeHead(404).end("{}");
    const { model, messages, tools = [] } = await json(request);
    // A request without tools is an errand of the client's, such as a title.
    const turn = tools.length > 0 ? turns[heard.push(JSON.stringify(messages)) - 1] : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of eventsOf(model, heard.length, turn ?? "Nothing more.")) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, heard };
}

function eventsOf(model, number, turn) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [content_block, delta, stop_reason] =
    typeof turn === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: turn }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${number}`, name: turn[0], input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn[1]) },
          "tool_use",
        ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${number}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}
