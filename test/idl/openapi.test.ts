import { expect, test } from "vitest";
import { outlineOpenApi } from "../../src/idl/openapi/outline.ts";
import { readOpenApi } from "../../src/idl/openapi/read.ts";
import { readFiles, validatorOf } from "./support.ts";

const read = (files) => readFiles(readOpenApi, files);
const api = (paths, schemas = {}, openapi = "3.0.3") => ({ "api.json": { openapi, paths, components: { schemas } } });
const taking = (schema) => ({
  "/x": { post: { requestBody: { required: true, content: { "application/json": { schema } } } } },
});
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

test("references lead across files and round in circles", async () => {
  const { operations, skipped } = await read({
    "api.yaml": "openapi: 3.1.0\npaths:\n  /pets:\n    $ref: paths/pets.yaml\n",
    "paths/pets.yaml":
      "post:\n  requestBody:\n    content:\n      application/json:\n        schema: { $ref: '../types/pet.yaml#/Pet' }\n",
    "types/pet.yaml":
      "Pet:\n  type: object\n  properties:\n    owner: { $ref: owner.json }\n    age: { type: [integer, 'null'] }\n",
    "types/owner.json": { type: "object", properties: { pets: { type: "array", items: { $ref: "pet.yaml#/Pet" } } } },
  });
  const accepts = validatorOf(operations[0]);
  const nested = (age) => ({ owner: { pets: [{ owner: { pets: [{ age }] } }] } });
  expect([skipped, accepts(nested(3)), accepts(nested(null)), accepts(nested("old"))]).toEqual([[], true, true, false]);
});

test.each([
  ["nullable", { type: "string", enum: ["a"], nullable: true }, null, "b"],
  ["a flag for an exclusive bound", { type: "number", minimum: 1, exclusiveMinimum: true }, 2, 1],
  ["a list without items", { type: "array" }, [1], 1],
  ["const", { const: "a" }, "a", "b"],
  ["oneOf that overlaps", { oneOf: [{ type: "number" }, { type: "integer" }] }, 1, "a"],
  ["a pattern of another language", { type: "string", pattern: "(?P<a>x)" }, "y", 1],
])("%s is carried over", async (_, value, good, bad) => {
  const { operations } = await read(api(taking({ type: "object", properties: { value } })));
  const accepts = validatorOf(operations[0]);
  expect([accepts({ value: good }), accepts({ value: bad })]).toEqual([true, false]);
});

test("the root is a plain object with keys that clients accept", async () => {
  const schemas = {
    Base: { type: "object", properties: { id: { readOnly: true }, "page[size]": {} }, required: ["id"] },
    Cat: { allOf: [ref("Base"), { properties: { lives: { type: "integer" } } }] },
    Dog: { allOf: [ref("Base"), { properties: { breed: { type: "string" } } }] },
  };
  const [tool] = (await read(api(taking({ oneOf: [ref("Cat"), ref("Dog")] }), schemas))).operations;
  expect(Object.keys(tool.inputSchema).filter((key) => /Of$/.test(key))).toEqual([]);
  expect(Object.keys(tool.inputSchema.properties)).toEqual([expect.stringMatching(/^page_size_?$/), "lives", "breed"]);
  expect(validatorOf(tool)({ lives: 9 })).toBe(true);
});

test("names are valid and unique, and access is read only where that is sure", async () => {
  const { operations } = await read(
    api({
      "/a": { get: { operationId: "same" }, put: { operationId: "same" }, delete: { operationId: "x".repeat(90) } },
      "/users/{id}": { get: {}, post: { operationId: "keep-Me_1" } },
      "/logout": { get: { operationId: "결제" } },
    }),
  );
  const names = operations.map(({ name }) => name);
  expect(new Set(names.filter((name) => /^[\w-]{1,48}$/.test(name))).size).toBe(6);
  expect(names).toEqual(expect.arrayContaining(["keep-Me_1", "get_users_by_id"]));
  const reads = operations.filter(({ access }) => access === "read");
  expect(reads.map(({ operation }) => operation)).toEqual(["GET /a", "GET /users/{id}"]);
});

test("an odd operation is skipped with its reason, and the rest work", async () => {
  const odd = { get: { parameters: [{ name: "a", in: "nowhere" }] }, put: 5 };
  const { operations, skipped } = await read(api({ ...taking(ref("Gone")), "/odd": odd, "/fine": { get: {} } }));
  expect(operations.map(({ operation }) => operation)).toEqual(["GET /fine"]);
  expect(skipped).toEqual([
    { operation: "POST /x", reason: expect.stringMatching(/Gone leads nowhere \(api.json:\d+\)/) },
    { operation: "GET /odd", reason: expect.stringContaining("nowhere") },
    { operation: "PUT /odd", reason: "it is not an object" },
  ]);
});

test.each([
  ["api.json", '{\n"openapi": "3.0.0",\n"paths": {,}\n}', /^api.json:3: not valid JSON/],
  ["api.yaml", "openapi: 3.0.0\npaths:\n  /a:\n    get: {}\n   put: {}\n", /^api.yaml:5: not valid YAML/],
  ["api.yaml", "openapi: 3.0.0\npaths:\n  /a:\n    $ref: gone.yaml\n", /^api.yaml:4: .*gone.yaml/],
  ["api.json", "// A note\n{}", /^api.json:1: not valid JSON: invalid comment/],
  ["api.yaml", "<html>Swagger UI</html>", /no OpenAPI description/],
  ["api.yaml", "openapi: 4.0.0", /not a version/],
])("a broken %s is refused: %j", async (name, text, message) => {
  await expect(read({ [name]: text })).rejects.toThrow(message);
});

test("an outline has each operation's lines, from its key to its last value", () => {
  const text =
    "openapi: 3.0.3\npaths:\n  /a:\n    get:\n      summary: One\n\n    # next\n    post: { summary: Two }\n";
  const { operations } = outlineOpenApi({ name: "api.yaml", text });
  expect(operations.map(({ line, lastLine }) => [line, lastLine])).toEqual([
    [4, 5],
    [8, 8],
  ]);
});
