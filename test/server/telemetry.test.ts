import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { guarded } from "../guard/upstream.ts";
import { run } from "../support/cli.ts";
import { serveHttp } from "../support/embedding.ts";
import { bearer, httpClient, makeToken, post, request, serve } from "../support/serving.ts";

const TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";
const PARENT_ID = "00f067aa0ba902b7";
const valuesOf = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue]));

test("a server exports its calls by the standard variables, and logs each refusal once", async () => {
  const received = { "/v1/traces": [], "/v1/metrics": [] };
  const collector = await serveHttp(async (incoming, response) => {
    if (incoming.headers["x-team"] === "ops") received[incoming.url].push(await json(incoming));
    response.end("{}");
  });
  const { home, upstream } = await guarded();
  const token = makeToken(home, "bot", "agent");
  const { url, stop, log } = await serve(home, [], {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=ops",
    OTEL_SERVICE_NAME: "gate",
  });
  const headers = { ...bearer(token), traceparent: `00-${TRACE_ID}-${PARENT_ID}-01` };
  for (const tool of ["balance", "pay", "made%1Bup"]) {
    await post(`${url}/api/tools/bank/${tool}`, '{"arguments": {"note": "private words"}}', headers);
  }
  await request(`${url}/api/tools`, { headers: bearer("wrong-token") });
  const client = await httpClient(`${url}/mcp`, { token });
  await client.callTool({ name: "wiki_list_modules", arguments: {} });
  await client.close();
  await stop();

  const traces = received["/v1/traces"].flatMap(({ resourceSpans }) => resourceSpans);
  const spans = traces.flatMap(({ scopeSpans }) => scopeSpans[0].spans);
  expect(valuesOf(traces[0].resource.attributes)["service.name"]).toBe("gate");
  expect(spans.map(({ name, attributes }) => [name, valuesOf(attributes)["error.type"]])).toEqual([
    ["tools/call balance", undefined],
    ["tools/call pay", "tool_denied"],
    ["tools/call", "unknown_tool"],
    ["tools/call wiki_list_modules", undefined],
  ]);
  expect(spans[0]).toMatchObject({ traceId: TRACE_ID, parentSpanId: PARENT_ID });
  expect(upstream.seen[0].headers.traceparent).toBe(`00-${TRACE_ID}-${spans[0].spanId}-01`);
  const [calls, duration] = received["/v1/metrics"].at(-1).resourceMetrics[0].scopeMetrics[0].metrics;
  expect(calls.sum.dataPoints.map(({ attributes }) => valuesOf(attributes))).toContainEqual({
    server: "bank",
    tool: "pay",
    outcome: "tool_denied",
  });
  expect(duration.histogram.dataPoints).toHaveLength(4);

  const refusals = log()
    .match(/^\{.*"refused".*/gm)
    .map((line) => JSON.parse(line));
  expect(refusals).toMatchObject([
    { refused: "tool_denied", caller: "agent:bot", server: "bank", tool: "pay" },
    { refused: "unknown_tool", tool: "made\x1bup" },
    { refused: "unauthenticated", method: "GET", path: "/api/tools", from: "127.0.0.1" },
  ]);
  expect(JSON.stringify(received) + log()).not.toMatch(/private words|wrong-token/);
});

test("a command exports as Protobuf, one signal alone, and works whatever becomes of that", async () => {
  const received = [];
  const collector = await serveHttp(({ url, headers }, response) => {
    received.push([url, headers["content-type"]]);
    response.writeHead(400).end();
  });
  const { home } = await guarded();
  const call = (env) => run(home, ["mcp", "call", "bank", "balance"], { env });
  const done = { status: 0, stdout: '{"ok":true}\n' };
  expect(await call({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector}/spans` })).toEqual({
    ...done,
    stderr: "OpenTelemetry cannot export: Bad Request.\n",
  });
  expect(await call({ OTEL_EXPORTER_OTLP_ENDPOINT: collector, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" })).toEqual({
    ...done,
    stderr: expect.stringContaining("http/protobuf"),
  });
  expect(await call({ OTEL_EXPORTER_OTLP_ENDPOINT: collector, OTEL_SDK_DISABLED: "true" })).toEqual({
    ...done,
    stderr: "",
  });
  expect(received).toEqual([["/spans", "application/x-protobuf"]]);
});
