import { describe, expect, test } from "vitest";
import { parseJson } from "../../src/base/json.ts";
import { apiOf, body, definitionOf, failureOf, formOf, object, openApi, recording, served, text } from "./support.ts";

const id = { name: "id", in: "path", required: true, schema: text };

describe("parameter styles", () => {
  // The values and their expected forms follow the style table of the OpenAPI specification.
  const VALUES = ["blue", ["blue", "black"], { R: 100, G: 200 }];
  test.each([
    ["path", "simple", false, ["/x/blue", "/x/blue,black", "/x/R,100,G,200"]],
    ["path", "simple", true, ["/x/blue", "/x/blue,black", "/x/R=100,G=200"]],
    ["path", "label", false, ["/x/.blue", "/x/.blue,black", "/x/.R,100,G,200"]],
    ["path", "label", true, ["/x/.blue", "/x/.blue.black", "/x/.R=100.G=200"]],
    ["path", "matrix", false, ["/x/;c=blue", "/x/;c=blue,black", "/x/;c=R,100,G,200"]],
    ["path", "matrix", true, ["/x/;c=blue", "/x/;c=blue;c=black", "/x/;R=100;G=200"]],
    ["query", "form", false, ["/x?c=blue", "/x?c=blue,black", "/x?c=R,100,G,200"]],
    ["query", "form", true, ["/x?c=blue", "/x?c=blue&c=black", "/x?R=100&G=200"]],
    ["query", "spaceDelimited", false, ["/x?c=blue", "/x?c=blue%20black", "/x?c=R%20100%20G%20200"]],
    ["query", "pipeDelimited", false, ["/x?c=blue", "/x?c=blue%7Cblack", "/x?c=R%7C100%7CG%7C200"]],
    ["query", "deepObject", true, ["/x?c=blue", "/x?c%5B0%5D=blue&c%5B1%5D=black", "/x?c%5BR%5D=100&c%5BG%5D=200"]],
    ["header", "simple", false, ["blue", "blue,black", "R,100,G,200"]],
    ["header", "simple", true, ["blue", "blue,black", "R=100,G=200"]],
    ["cookie", "form", false, ["c=blue", "c=blue,black", "c=R,100,G,200"]],
  ])("%s, %s, explode: %s", async (location, style, explode, expected) => {
    const get = { operationId: "get", parameters: [{ name: "c", in: location, style, explode, schema: {} }] };
    const api = await apiOf(openApi({ [location === "path" ? "/x/{c}" : "/x"]: { get } }));
    for (const c of VALUES) await api.call("get", { c });
    expect(api.requests.map(({ url, headers }) => headers.c ?? headers.cookie ?? url)).toEqual(expected);
  });

  test("a value stays one value, whatever it holds", async () => {
    const parameters = [
      id,
      { name: "tags", in: "query", explode: false, schema: { type: "array", items: text } },
      { name: "next", in: "query", allowReserved: true, schema: text },
      { name: "filter", in: "query", content: { "application/json": { schema: {} } } },
      { name: "X-Note", in: "header", schema: text },
    ];
    const api = await apiOf(openApi({ "/items/{id}": { get: { operationId: "get", parameters } } }));
    const { url } = await api.sent("get", {
      id: "../admin?a#b",
      tags: ["a,b", "한"],
      next: "/a?b&c",
      filter: { a: 1 },
    });
    expect(url).toBe("/items/..%2Fadmin%3Fa%23b?tags=a%2Cb,%ED%95%9C&next=/a?b%26c&filter=%7B%22a%22%3A1%7D");
    for (const args of [{ id: ".." }, { id: "" }, { id: "a", "X-Note": "a\r\nHost: b" }, { id: "a", tags: [{}] }, {}]) {
      expect(await failureOf(api.call("get", args))).toMatchObject({ code: "invalid_arguments" });
    }
    expect(api.requests).toHaveLength(1);
  });
});

describe("bodies", () => {
  test("null removes a field in a merge patch, and nowhere else", async () => {
    const schema = { ...object({ note: text, owner: object({ name: text }) }), additionalProperties: false };
    const patch = { operationId: "patch", requestBody: body("application/merge-patch+json", schema) };
    const put = { operationId: "put", requestBody: body("application/json", schema) };
    const api = await apiOf(openApi({ "/item": { patch, put } }));
    const removal = { note: null, owner: { name: null } };
    expect(JSON.parse((await api.sent("patch", removal)).body)).toEqual(removal);
    for (const refused of [
      ["put", removal],
      ["patch", { note: 1 }],
      ["patch", { colour: null }],
    ]) {
      expect(await failureOf(api.call(...refused))).toMatchObject({ code: "invalid_arguments" });
    }
  });

  test("an object beside a form's file is JSON, though it looks like a file", async () => {
    const schema = object({ image: { type: "string", format: "binary" }, caption: { type: "object" } });
    const post = { operationId: "post", requestBody: body("multipart/form-data", schema) };
    const api = await apiOf(openApi({ "/photos": { post } }));
    const form = await formOf(await api.sent("post", { body: { image: { text: "x" }, caption: { text: "Hi" } } }));
    expect(form.get("caption")).toBe('{"text":"Hi"}');
  });

  test("a name in both the path and the body carries two values", async () => {
    const put = {
      operationId: "put",
      parameters: [id],
      requestBody: body("application/json", object({ id: text, name: text })),
    };
    const api = await apiOf(openApi({ "/items/{id}": { put } }));
    const request = await api.sent("put", { path_id: "old", body_id: "new", name: "n" });
    expect([request.url, String(request.body)]).toEqual(["/items/old", '{"id":"new","name":"n"}']);
  });

  test("a recursive body arrives whole, and is checked at every depth", async () => {
    const node = { $ref: "#/components/schemas/Node" };
    const schemas = { Node: object({ name: text, children: { type: "array", items: node } }) };
    const post = { operationId: "add", requestBody: body("application/json", node) };
    const api = await apiOf(openApi({ "/nodes": { post } }, { components: { schemas } }));
    const tree = (depth, name) => ({ name: depth ? "inner" : name, children: depth ? [tree(depth - 1, name)] : [] });
    expect(JSON.parse((await api.sent("add", tree(30, "leaf"))).body)).toEqual(tree(30, "leaf"));
    expect((await failureOf(api.call("add", tree(2, [])))).message).toContain("children.0.children.0.name");
  });

  test("long integers keep their digits in the path, the query and the body", async () => {
    const schema = { type: "integer", format: "int64" };
    const parameters = [
      { ...id, schema },
      { name: "after", in: "query", schema },
    ];
    const post = { operationId: "add", parameters, requestBody: body("application/json", object({ total: schema })) };
    const api = await apiOf(openApi({ "/a/{id}": { post } }));
    const args = '{"id":9007199254740993,"after":-9223372036854775807,"total":123456789012345678901234567890}';
    const request = await api.sent("add", parseJson(args));
    expect(request.url).toBe("/a/9007199254740993?after=-9223372036854775807");
    expect(String(request.body)).toBe('{"total":123456789012345678901234567890}');
  });

  test("lists, text, bytes, forms and files go as `body`", async () => {
    const post = (operationId, ...content) => ({ post: { operationId, requestBody: body(...content) } });
    const list = { type: "array", items: text };
    const file = { type: "string", format: "binary" };
    const api = await apiOf(
      openApi({
        "/list": post("list", "application/json", list),
        "/text": post("text", "text/csv", text),
        "/bytes": post("bytes", "application/octet-stream", file),
        "/form": post("form", "application/x-www-form-urlencoded", object({ q: text, tags: list })),
        "/files": post("files", "multipart/form-data", object({ note: text, file })),
      }),
    );
    expect(String((await api.sent("list", { body: ["a"] })).body)).toBe('["a"]');
    const csv = await api.sent("text", { body: "a,é\n" });
    expect([csv.headers["content-type"], String(csv.body)]).toEqual(["text/csv", "a,é\n"]);
    expect([...(await api.sent("bytes", { body: "AP8=" })).body]).toEqual([0, 255]);
    expect((await failureOf(api.call("bytes", { body: "not base64!" }))).message).toContain("is not base64");
    const form = await formOf(await api.sent("form", { body: { q: "a&b=c +", tags: ["x", "y"] } }));
    expect([form.get("q"), form.getAll("tags")]).toEqual(["a&b=c +", ["x", "y"]]);
    const parts = await formOf(
      await api.sent("files", { body: { note: "é", file: { text: "hi", filename: "a.txt" } } }),
    );
    expect([parts.get("note"), parts.get("file").name, await parts.get("file").text()]).toEqual(["é", "a.txt", "hi"]);
  });
});

test("Swagger 2.0: base path, collection formats, a body and a file", async () => {
  const list = (name, collectionFormat) => ({ name, in: "query", type: "array", items: text, collectionFormat });
  const post = (operationId, parameter) => ({ post: { operationId, parameters: [parameter] } });
  const api = await apiOf({
    swagger: "2.0",
    basePath: "/v2",
    definitions: { Pet: { ...object({ name: text }), required: ["name"] } },
    paths: {
      "/find": { get: { operationId: "find", parameters: [list("a"), list("b", "multi"), list("c", "tsv")] } },
      "/pets": post("add", { name: "pet", in: "body", required: true, schema: { $ref: "#/definitions/Pet" } }),
      "/photo": post("photo", { name: "file", in: "formData", type: "file" }),
    },
  });
  const two = ["1", "2"];
  expect((await api.sent("find", { a: two, b: two, c: two })).url).toBe("/v2/find?a=1,2&b=1&b=2&c=1%092");
  expect(String((await api.sent("add", { name: "Rex" })).body)).toBe('{"name":"Rex"}');
  expect(await (await formOf(await api.sent("photo", { body: { file: "aGk=" } }))).get("file").text()).toBe("hi");
});

test("the description's own address is used, with its variables", async () => {
  const { address, requests } = await recording();
  const servers = [{ url: `${address}/{stage}/{v}`, variables: { stage: { default: "prod" }, v: { default: "v1" } } }];
  const definition = definitionOf({ "api.json": openApi({ "/x": { get: { operationId: "get:page" } } }, { servers }) });
  await (await served({ kind: "openapi", definition, variables: { stage: "test" } })).call("get_page");
  expect(requests[0].url).toBe("/test/v1/x");
});

test.each(["x-scroll-id", "sforce-locator", "cb-after", "odata-entityid"])("the header %s comes back", async (name) => {
  const answer = (_request, response) => response.writeHead(204, { [name]: "page-2" }).end();
  const api = await apiOf(openApi({ "/items": { get: { operationId: "list" } } }), undefined, answer);
  expect((await api.result("list", {})).content[1].text).toBe(`Reply headers: {"${name}":"page-2"}`);
});
