import { expect, test } from "vitest";
import { parseJson } from "../../src/base/json.ts";
import { describeWith } from "../support/optional.ts";
import { failureOf, hasPeers, served, startPeer } from "./support.ts";

describeWith(".ci/install/python-peers.sh", hasPeers, "FastAPI", () => {
  test("an application is called through its own description", async () => {
    const { port } = await startPeer("fastapi_server.py");
    const { call } = await served({ kind: "openapi", definition: `http://127.0.0.1:${port}/openapi.json` });
    const large = parseJson("9007199254740993");
    const parts = [{ id: 3, note: "é", parts: [] }];
    expect(await call("replace", { path_id: large, body_id: 2, note: null, parts })).toEqual({
      replaced: large,
      by: { id: 2, note: null, parts },
    });
    const tags = ["a,b", "c&d"];
    expect(await call("search", { tags, "x-team": "red", theme: "dark", new: true })).toEqual([
      tags,
      "red",
      "dark",
      true,
    ]);
    expect(await call("note", { body: { text: "1 + 1 = 둘" } })).toBe("1 + 1 = 둘");
    const files = [
      { text: "hi", filename: "é.txt" },
      { base64: "AP8=", filename: "b.bin" },
    ];
    expect(await call("upload", { body: { label: "l", files } })).toEqual({
      label: "l",
      files: { "é.txt": [104, 105], "b.bin": [0, 255] },
    });
    expect(await call("remove", { id: 1 })).toEqual({ status: 204 });
    expect(await failureOf(call("remove", { id: 2 }))).toMatchObject({
      status: 404,
      message: expect.stringContaining("No such item"),
    });
  });
});
