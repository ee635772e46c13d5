// Descriptions as real services write them, and what those services expect.
import { describe, expect, test } from "vitest";
import { countTokens } from "../../src/base/tokens.ts";
import { jsonOf } from "../gateway/harness.ts";
import { validatorOf } from "../idl/support.ts";
import { loregate } from "../support/cli.ts";
import { makeHome } from "../support/workspace.ts";
import { apiOf, body, definitionOf, failureOf, formOf, object, openApi, text } from "./support.ts";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const post = (operationId, requestBody, more = {}) => ({ post: { operationId, requestBody, ...more } });
const json = (schema) => body("application/json", schema);
const offering = (schemas) => ({
  required: true,
  content: Object.fromEntries(Object.entries(schemas).map(([type, schema]) => [type, { schema }])),
});
const answering = (schema, more = {}) => ({ 200: { content: { "application/json": { schema } }, ...more } });
const integer = { type: "integer" };
const upload = { text: "hi", filename: "a.txt" };

test.each([
  ["a mapping", { propertyName: "kind", mapping: { lorry: "#/components/schemas/Lorry" } }, "lorry", {}],
  ["no mapping", { propertyName: "kind" }, "Lorry", {}],
  ["closed types", { propertyName: "kind", mapping: { lorry: "Lorry" } }, "lorry", { additionalProperties: false }],
])("a parent with a discriminator and %s takes its subtypes", async (_, discriminator, kind, closed) => {
  const schemas = {
    Vehicle: { ...object({ kind: text }), required: ["kind"], discriminator, ...closed },
    Lorry: { allOf: [ref("Vehicle")], ...object({ axles: integer, tows: ref("Vehicle") }), ...closed },
    Tanker: { allOf: [ref("Lorry"), object({ litres: integer })] },
  };
  const paths = {
    "/one": post("one", json(ref("Vehicle"))),
    "/many": post("many", json({ type: "array", items: ref("Vehicle") })),
  };
  const api = await apiOf(openApi(paths, { components: { schemas } }));
  const lorry = { kind, axles: 3, tows: { kind: "Tanker", axles: 2, litres: 9 } };
  expect(JSON.parse((await api.sent("one", lorry)).body)).toEqual(lorry);
  expect(JSON.parse((await api.sent("many", { body: [lorry] })).body)).toEqual([lorry]);
  const { properties, required } = api.schema("one").inputSchema;
  expect([properties.litres, required]).toEqual([integer, ["kind"]]);
  expect(properties.kind.description).toBe(`One of: ${kind} (axles, tows); Tanker (litres)`);
  expect(JSON.stringify(api.schema("many"))).toContain("litres");
  expect((await failureOf(api.call("one", { kind, axles: "three" }))).message).toContain("axles");
});

test("the type of a patch follows from its body", async () => {
  const [steps, merge, strategic, apply] = [
    "json-patch+json",
    "merge-patch+json",
    "strategic-merge-patch+json",
    "apply-patch+yaml",
  ].map((type) => `application/${type}`);
  const patch = (operationId, schemas) => ({ patch: { operationId, requestBody: offering(schemas) } });
  const any = { type: "object" };
  const api = await apiOf(
    openApi({
      "/pod": patch("pod", { [apply]: any, [steps]: any, [merge]: any, [strategic]: any }),
      "/pet": patch("pet", { [steps]: { type: "array" }, [merge]: { ...object({ name: text }), required: ["name"] } }),
    }),
  );
  const list = [{ op: "remove", path: "/a" }];
  for (const [tool, args, type, sent] of [
    ["pod", { body: { a: 1 } }, strategic, { a: 1 }],
    ["pod", { body: list }, steps, list],
    ["pod", { body: { a: 1 }, "Content-Type": apply }, apply, { a: 1 }],
    ["pet", { name: "Rex" }, merge, { name: "Rex" }],
    ["pet", { body: list }, steps, list],
  ]) {
    const request = await api.sent(tool, args);
    expect([request.headers["content-type"], JSON.parse(request.body)]).toEqual([type, sent]);
  }
  expect((await failureOf(api.call("pet", { body: list, name: "Rex" }))).message).toContain("belongs inside body");
});

test("a file arrives as one, however loosely it is described", async () => {
  const [multipart, form] = ["multipart/form-data", "application/x-www-form-urlencoded"];
  const binary = { type: "string", format: "binary" };
  const bodies = {
    unsaid: body(multipart, undefined),
    string: body(multipart, object({ note: text, scan: text })),
    map: body(multipart, { type: "object", additionalProperties: binary }),
    list: body(multipart, object({ scan: { type: "array", items: {} } })),
    asForm: body(form, object({ note: text, scan: { ...text, description: "Via multipart/form-data" } })),
    either: offering({ [form]: object({ scan: binary }), [multipart]: object({ scan: binary }) }),
    orJson: offering({ "application/json": object({ note: text }), [multipart]: object({ scan: binary }) }),
  };
  const paths = Object.entries(bodies).map(([name, described]) => [`/${name}`, post(name, described)]);
  const api = await apiOf(openApi(Object.fromEntries(paths)));
  for (const name of Object.keys(bodies)) {
    const fields = { note: "n", scan: name === "list" ? [upload] : upload };
    const parts = await formOf(await api.sent(name, name === "orJson" ? fields : { body: fields }));
    expect([name, parts.get("note"), parts.get("scan").name, await parts.get("scan").text()]).toEqual([
      name,
      "n",
      "a.txt",
      "hi",
    ]);
  }
  expect(String((await api.sent("asForm", { body: { scan: "x" } })).body)).toBe("scan=x");
  expect(String((await api.sent("orJson", { note: "n" })).body)).toBe('{"note":"n"}');
});

test("a body takes further properties unless it forbids them, but no slip for a known argument", async () => {
  const parameters = [{ name: "dryRun", in: "query", schema: text }];
  const api = await apiOf(
    openApi({
      "/open": post("open", json(object({ status: text, line1: text })), { parameters }),
      "/closed": post("closed", json({ ...object({ status: text }), additionalProperties: false })),
    }),
  );
  const request = await api.sent("open", { dryRun: "All", colour: "red", line2: "b" });
  expect([request.url, String(request.body)]).toEqual(["/open?dryRun=All", '{"colour":"red","line2":"b"}']);
  expect((await failureOf(api.call("open", { dry_run: "All" }))).message).toContain('nearest is "dryRun"');
  expect((await failureOf(api.call("open", { stauts: "a" }))).message).toContain('nearest is "status"');
  expect((await failureOf(api.call("closed", { colour: "red" }))).message).toContain("colour: is unknown");
  expect(api.requests).toHaveLength(1);
});

test("a description names no host that the call does not go to, and a reply's other forms can be asked for", async () => {
  const responses = { 200: { content: { "application/json": {}, "text/csv": {} } } };
  const get = { operationId: "report", servers: [{ url: "https://reports.invalid" }], responses };
  const api = await apiOf(openApi({ "/report": { get } }, { servers: [{ url: "https://api.invalid" }] }));
  expect(api.schema("report").description).toBe("GET /report");
  expect((await api.sent("report", { Accept: "text/csv" })).headers.accept).toBe("text/csv");
});

describe("a reply", () => {
  const schemas = {
    User: object({ id: integer, login: text, site: text, boss: ref("User") }),
    Item: {
      allOf: [object({ id: { readOnly: true } }), object({ owner: ref("User"), editors: { items: ref("User") } })],
    },
  };
  const responses = answering(object({ items: { items: ref("Item") } }), { headers: { "X-Job": {} } });
  const document = openApi({ "/items": { get: { operationId: "list", responses } } }, { components: { schemas } });
  const paged = (items) => (_, response) =>
    response
      .writeHead(200, {
        "content-type": "application/json",
        link: '<http://api.invalid/items?key=k3y-0f-the-api&page=2>; rel="next"',
        etag: 'W/"v1"',
        "x-total-count": 250,
        "x-next-cursor": "c2",
        "x-job": "7",
        "x-account-id": "a",
        "set-cookie": "page=1",
      })
      .end(JSON.stringify({ items }));
  const HEADERS = `Reply headers: ${JSON.stringify({
    link: '<http://api.invalid/items?page=2>; rel="next"',
    etag: 'W/"v1"',
    "x-total-count": "250",
    "x-next-cursor": "c2",
    "x-job": "7",
  })}`;
  const withKey = (address) => ({ address: `${address}?key=k3y-0f-the-api` });

  test("has its shape in the schema, brings the headers that matter, and names each path that it lacks", async () => {
    const api = await apiOf(document, withKey, paged([{ id: 1, owner: {} }]));
    expect(api.schema("list").returns).toBe(
      "{items: [{id, owner: {id, login, site, boss: as items.owner}, editors: [as items.owner]}]}",
    );
    const { content } = await api.result("list", { _fields: ["items.id", "items.name", "items.age"] });
    expect(content.map((block) => block.text)).toEqual([
      '{"items":[{"id":1}]}',
      HEADERS,
      "_fields matched nothing: items.name, items.age (the keys there: id, owner)",
    ]);
  });

  test("that is stored keeps its headers in sight, and its JSON whole", async () => {
    const api = await apiOf(document, withKey, paged(Array.from({ length: 9000 }, (_, id) => ({ id }))));
    const omni = await api.connect("omni");
    const result = await omni.callTool({ name: "invoke_tool", arguments: { server: "subject", tool: "list" } });
    expect([jsonOf(result).shape, result.content[1].text]).toEqual(["{items: [9000 × {id: number}]}", HEADERS]);
  });
});

test("a large schema comes in outline, and each part can be opened", async () => {
  const fields = (count, field) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, field(n)]));
  const description = "What this field is for, in one sentence. And much more about it. ".repeat(5);
  const schemas = fields(12, () => object({ ...fields(20, () => ({ ...text, description })), "a.b": ref("f0") }));
  const schema = object({ name: text, spec: object(fields(12, (n) => ({ type: "array", items: ref(`f${n}`) }))) });
  const api = await apiOf(openApi({ "/x": post("add", json(schema)) }, { components: { schemas } }));
  const tokens = (tool) => countTokens(JSON.stringify(api.schema(tool)));
  expect(tokens("add#*")).toBeGreaterThan(15_000);
  expect(tokens("add")).toBeLessThan(3000);
  const outline = api.schema("add");
  expect(outline.inputSchema.properties.spec.properties.f11).toEqual({ type: "array", "…": 21 });
  expect(validatorOf(outline)({ name: "n", spec: { f0: [{ f1: "a" }], f11: [{}] } })).toBe(true);
  const part = api.schema(/"(add#[\w.]+)"/.exec(outline.note)[1]);
  expect(JSON.stringify(part.inputSchema)).toContain(description);
  expect(api.schema("add#spec.f11.a.b.f3").inputSchema).toEqual({ ...text, description });
  expect(() => api.schema("add#spek")).toThrow(expect.objectContaining({ hint: 'The nearest is "spec".' }));
});

test("add names what is left out, and the credential that is missing", async () => {
  const hook = { post: { responses: {} } };
  const securitySchemes = { key: { type: "apiKey", in: "header", name: "X-Key" } };
  const paths = {
    "/a": { post: { callbacks: { done: {} } }, COPY: { responses: {} } },
    "/health": { get: { security: [] } },
  };
  const more = { webhooks: { paid: hook, lost: hook }, security: [{ key: [] }], components: { securitySchemes } };
  const file = definitionOf({ "api.json": openApi(paths, more) });
  const home = makeHome();
  const said = await loregate(home, "registry", "add", "a", "--openapi", file);
  expect(said).toContain("Skipped callback done of POST /a, webhook paid, webhook lost: the API sends it");
  expect(said).toContain('Skipped COPY /a: "COPY" is none of the methods');
  expect(said).toMatch(/on 1 of its 2 operations.*registry edit a --header 'X-Key: \$\{API_KEY\}'/);
  const again = await loregate(
    home,
    "registry",
    "add",
    "b",
    "--openapi",
    file,
    "--header",
    `x-key: \${NOT_SET}`,
    "--json",
  );
  expect(JSON.parse(again).warnings).toEqual([expect.stringContaining("$NOT_SET is not set")]);
});
