import { expect, test } from "vitest";
import { readProto } from "../../src/idl/protobuf/read.ts";
import { readFiles } from "./support.ts";

const read = (text) =>
  readFiles(readProto, { "a.proto": `syntax = "proto3";\n${text}`, "broken.proto": "\n\nmessage {" });

test("comments describe, and only a declared absence of side effects is a read", async () => {
  const { operations } = await read(`import "google/api/annotations.proto";
    message M { string user_id = 1; // Whose it is.
    }
    service S {
      // Finds one.
      rpc Find(M) returns (M) { option idempotency_level = NO_SIDE_EFFECTS; }
      rpc Show(M) returns (M) { option (google.api.http) = { get: "/m" }; }
      rpc Put(M) returns (M) { option idempotency_level = IDEMPOTENT; }
      rpc GetAndClear(M) returns (M);
    }`);
  expect(operations.map(({ access }) => access)).toEqual(["read", "read", "write", "write"]);
  expect(operations[0].description).toContain("Finds one.");
  expect(operations[0].inputSchema.properties.userId.description).toBe("Whose it is.");
});

test("Google's common messages need no file", async () => {
  const { operations } = await read(`import "google/rpc/status.proto"; import "google/type/money.proto";
    service S { rpc Pay(google.type.Money) returns (google.rpc.Status); }`);
  expect(Object.keys(operations[0].inputSchema.properties)).toEqual(["currencyCode", "units", "nanos"]);
  expect(operations[0].description).toContain("Status {code, message, details}");
});

test.each([
  ["message M {\n  string a 1;\n}", /^a.proto:3: /],
  ['\nimport "gone.proto";', /^a.proto:3: cannot find/],
  ['import "broken.proto";', /^broken.proto:3: /],
  ["message M {}\nservice S {\n  rpc F(Gone) returns (M);\n}", /^a.proto:4: the type Gone/],
  ["message M {\n  Gone a = 1;\n}\nservice S { rpc F(M) returns (M); }", /^a.proto:3: the type Gone/],
  ["message M {}", /declares no service/],
])("a fault is refused with its file and line (%#)", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
