import { readdirSync, utimesSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { get_encoding } from "tiktoken";
import { describe, expect, test } from "vitest";
import { parseFields, projectValue } from "../../src/gateway/fields.ts";
import { API, agent, by, jsonOf, openGateway, reading, readTool, served, textOf } from "./harness.ts";

const encoding = get_encoding("o200k_base");
const tokensOf = (text) => encoding.encode_ordinary(text).length;
const invoke = (omni, server, tool, args, _fields = null) =>
  omni.callTool({ name: "invoke_tool", arguments: { server, tool, arguments: args, _fields } });

describe("Omni", () => {
  test("lists four tools in at most 260 tokens, however many stand behind it", async () => {
    const { registry, connect } = openGateway();
    const omni = await connect("omni");
    const before = await omni.listTools();
    await registry.add("many", API, {
      by,
      reading: reading(Array.from({ length: 500 }, (_, n) => ({ name: `t${n}` }))),
    });
    await registry.enable("many", "all", by);
    const listed = await omni.listTools();
    expect(listed).toEqual(before);
    expect(listed.tools.map(({ name }) => name)).toEqual([
      "discover_server",
      "discover_tools",
      "get_tool_schema",
      "invoke_tool",
    ]);
    expect(tokensOf(JSON.stringify(listed) + (omni.getInstructions() ?? ""))).toBeLessThanOrEqual(260);
    const found = jsonOf(await omni.callTool({ name: "discover_tools", arguments: { server: "many" } }));
    expect([found.tools.length, found.total]).toEqual([60, 500]);
  });

  test("leads from a task to a call, and a wrong step names the right one", async () => {
    const inputSchema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
    const forecast = readTool("forecast", { description: "Get the weather of a city.", inputSchema });
    const { connect, upstream } = await served({ tools: [readTool("other"), forecast] });
    const omni = await connect("omni");
    const ask = async (name, args) => jsonOf(await omni.callTool({ name, arguments: args }));
    expect((await ask("discover_server", { query: "weather" })).servers).toMatchObject([
      { name: "up", matches: ["forecast"] },
    ]);
    expect((await ask("discover_tools", { query: "weather" })).tools).toMatchObject([
      { server: "up", name: "forecast" },
    ]);
    expect((await ask("get_tool_schema", { server: "up", tool: "forecast" })).inputSchema).toMatchObject(inputSchema);
    expect((await ask("invoke_tool", { server: "up", tool: "forcast" })).error.hint).toContain('"forecast"');
    expect((await ask("invoke_tool", { server: "up", tool: "forecast", city: "Oslo" })).error.message).toContain(
      "city",
    );
    expect(upstream.calls()).toEqual([]);
    expect(jsonOf(await invoke(omni, "up", "forecast", '{"city":"Oslo"}', ["arguments"]))).toEqual({
      arguments: { city: "Oslo" },
    });
  });
});

describe("_fields", () => {
  const project = (value, ...paths) => projectValue(value, parseFields(paths)).value;
  const page = {
    total: 2,
    "@odata.count": 2,
    items: [
      { id: 1, user: { login: "a", age: 3 } },
      { id: 2, user: null },
    ],
  };

  test.each([
    [["items.user.login"], { items: [{ user: { login: "a" } }, { user: null }] }],
    [["total", "items[].id"], { total: 2, items: [{ id: 1 }, { id: 2 }] }],
    [["items.id", "items"], { items: page.items }],
    [["@odata.count"], { "@odata.count": 2 }],
    [["constructor", "__proto__.x", "total"], { total: 2 }],
  ])("%j", (paths, expected) => expect(project(page, ...paths)).toEqual(expected));

  test("naming every key changes nothing", () => {
    const objects = fc.dictionary(fc.stringMatching(/^\w{1,5}$/), fc.jsonValue(), { minKeys: 1 });
    const holds = (value) =>
      void expect(JSON.stringify(project(value, ...Object.keys(value)))).toBe(JSON.stringify(value));
    fc.assert(fc.property(objects, holds), { seed: 8 });
  });

  test("is offered by every tool, never sent on, and names the keys when it matches nothing", async () => {
    const { connect, upstream } = await served({ tools: [readTool("echo")] });
    const client = await connect("up");
    const call = (_fields) => client.callTool({ name: "echo", arguments: { a: 1, _fields } });
    expect((await client.listTools()).tools[0].inputSchema.properties).toHaveProperty("_fields");
    expect(jsonOf(await call(["arguments"]))).toEqual({ arguments: { a: 1 } });
    expect((await call(["nope"])).content.at(-1).text).toContain("tool, arguments");
    expect((await call([7])).isError).toBe(true);
    expect(upstream.calls()).toHaveLength(2);
  });
});

describe("a large result", () => {
  const ROWS = 3000;
  async function stored(settings = {}) {
    const opened = await served({ tools: [readTool("big")] }, settings);
    const omni = await opened.connect("omni");
    const stub = await invoke(omni, "up", "big", { rows: ROWS });
    return {
      ...opened,
      omni,
      stub,
      id: jsonOf(stub).id,
      read: (args, fields) => invoke(omni, "results", "read", args, fields),
    };
  }

  test("is stored, and its parts add up to the whole, through Omni and as a resource", async () => {
    const { stub, id, read, call, connect } = await stored();
    const whole = textOf(await call("up", "big", { rows: ROWS }));
    const { beginning, next_offset, shape, uri } = jsonOf(stub);
    expect(tokensOf(textOf(stub))).toBeLessThan(1000);
    expect(shape).toBe(`{total: number, rows: [${ROWS} × {n: number, note: string}]}`);

    let text = beginning;
    for (let offset = next_offset; offset !== undefined; ) {
      const [part, more] = (await read({ id, offset, max_tokens: 50_000 })).content;
      expect(tokensOf(part.text)).toBeLessThanOrEqual(20_000);
      text += part.text;
      offset = more && JSON.parse(more.text).next_offset;
    }
    expect(text).toBe(whole);

    const client = await connect("up");
    text = "";
    for (let next = uri; next; ) {
      const [part, more] = (await client.readResource({ uri: next })).contents;
      text += part.text;
      next = more && JSON.parse(more.text).next;
    }
    expect(text).toBe(whole);
  });

  test("is projected before it is measured, and again when it is read", async () => {
    const { omni, id, read } = await stored();
    expect(jsonOf(await invoke(omni, "up", "big", { rows: ROWS }, ["total"]))).toEqual({ total: ROWS });
    expect(jsonOf(await read({ id }, ["total"]))).toEqual({ total: ROWS });
  });

  test("is not there for another caller, once its tool is disabled, or after a day", async () => {
    const { id, read, connect, registry, home } = await stored();
    const outcome = async (reading) => ((await reading).isError ? jsonOf(await reading).error.code : "read");
    expect(await outcome(invoke(await connect("omni", agent("other")), "results", "read", { id }))).toBe("not_found");
    registry.disable("up", ["big"], by);
    expect(await outcome(read({ id }))).toBe("not_found");
    registry.rollback("up", undefined, by, { yes: true });
    expect(await outcome(read({ id }))).toBe("read");
    const folder = path.join(
      home,
      readdirSync(home, { recursive: true }).find((name) => name.endsWith("results")),
    );
    const dayAgo = new Date(Date.now() - 25 * 3_600_000);
    for (const file of readdirSync(folder)) utimesSync(path.join(folder, file), dayAgo, dayAgo);
    expect(await outcome(read({ id }))).toBe("not_found");
  });

  test("makes way for a newer one when the room is used up", async () => {
    const { omni, id, read } = await stored({ limits: { stored_bytes: 200_000 } });
    const newer = jsonOf(await invoke(omni, "up", "big", { rows: ROWS })).id;
    expect([(await read({ id })).isError, (await read({ id: newer })).isError]).toEqual([true, undefined]);
  });
});
