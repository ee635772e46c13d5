import { once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { whileStarting } from "../../src/server/readiness.ts";
import { request } from "../support/serving.ts";

test("while a server starts, it is not ready, and other requests wait for it", async () => {
  const server = http.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const at = (route) => request(`http://127.0.0.1:${server.address().port}${route}`);
  let call;
  await whileStarting(server, async () => {
    call = at("/mcp");
    await once(server, "request");
    expect(await at("/readyz")).toMatchObject({ status: 503, text: '{"status":"starting"}' });
    expect((await at("/healthz")).status).toBe(200);
    server.on("request", (_, response) => response.end("served"));
  });
  expect([(await call).text, (await at("/readyz")).text]).toEqual(["served", "served"]);
});
