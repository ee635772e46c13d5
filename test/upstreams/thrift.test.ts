import { beforeAll, describe, expect, test } from "vitest";
import { exactNumber } from "../../src/base/json.ts";
import { describeWith } from "../support/optional.ts";
import { tempFolder } from "../support/workspace.ts";
import { failureOf, hasPeers, peerFile, served, startPeer, THRIFT_COMPILER } from "./support.ts";

const definition = peerFile("mirror.thrift");
const EVERYTHING = {
  flag: false,
  tiny: -128,
  small: -32768,
  medium: 2147483647,
  large: exactNumber("-9223372036854775808"),
  ratio: -0.1,
  text: "é한😀\0",
  blob: "AP/+",
  color: "BLUE",
  flags: Array.from({ length: 20 }, (_, index) => index % 3 === 0),
  tags: ["only"],
  series: { a: [exactNumber("9223372036854775807"), 0], empty: [] },
  colors: { "9007199254740993": "GREEN" },
  choice: { point: { x: 1, y: -1 } },
  tree: { name: "a", children: [{ name: "b", children: [] }] },
  size: -1,
};

async function expectRoundTrips({ call }) {
  expect(await call("Mirror_echo", { value: EVERYTHING })).toEqual(EVERYTHING);
  const long = { text: "한".repeat(100_000), ratio: "-Infinity", colors: {} };
  expect(await call("Mirror_echo", { value: long })).toEqual({ ...long, size: 7 });
  expect(await call("Mirror_refuse", { reason: "" })).toEqual({});
  const declared = await failureOf(call("Mirror_refuse", { reason: "no" }));
  expect(declared.message).toBe('common.Refused: {"reason":"no","code":7}');
  expect((await failureOf(call("Mirror_crash"))).status).toMatch(/^(INTERNAL|UNEXPECTED)_ERROR$/);
  const texts = Array.from({ length: 8 }, (_, index) => `call ${index}`);
  const echoes = await Promise.all(texts.map((text) => call("Mirror_echo", { value: { text } })));
  expect(echoes.map(({ text }) => text)).toEqual(texts);
}

describeWith(".ci/install/python-peers.sh", hasPeers, "Apache Thrift", () => {
  let ports: Record<string, number>;
  beforeAll(async () => {
    ports = await startPeer("thrift_server.py", THRIFT_COMPILER, tempFolder());
  });

  describe.each(["binary", "compact"])("%s", (protocol) => {
    test.each(["framed", "buffered", "http", "multiplexed"])("%s carries every type and outcome", async (way) => {
      const address = `127.0.0.1:${ports[`${way} ${protocol}`]}`;
      const how = way === "multiplexed" ? { multiplexed: true } : { transport: way };
      const api = await served({ kind: "thrift", definition, address, protocol, ...how });
      await expectRoundTrips(api);
      // An echo alone would not show a value that is wrong in the same way in both directions.
      const shown = await api.call("Mirror_show", { value: EVERYTHING });
      for (const part of ['"tiny": -128', '"large": -9223372036854775808', '"ratio": -0.1', '"color": 16', "xfe"]) {
        expect(shown).toContain(part);
      }
      expect(JSON.parse(shown)).toMatchObject({ flags: EVERYTHING.flags, text: EVERYTHING.text, size: -1 });
      expect(await api.call("Mirror_ping")).toBe("pong");
      await api.call("Mirror_note", { text: "hello" });
      await expect.poll(() => api.call("Mirror_notes")).toEqual(["hello"]);
    });
  });
});

describeWith(".ci/install/python-peers.sh", hasPeers, "TChannel", () => {
  test("carries every type and outcome, headers, and calls that end anywhere near a frame's end", async () => {
    const { port } = await startPeer("tchannel_server.py");
    const address = `127.0.0.1:${port}/mirror`;
    const api = await served({ kind: "thrift", definition, address, transport: "tchannel", headers: { team: "red" } });
    await expectRoundTrips(api);
    expect(JSON.parse(await api.call("Mirror_show", { value: { large: -5 } }))).toMatchObject({
      large: -5,
      headers: { team: "red" },
    });
    for (let length = 65_370; length < 65_480; length++) {
      expect((await api.call("Mirror_echo", { value: { text: "a".repeat(length) } })).text).toHaveLength(length);
    }
  });
});
