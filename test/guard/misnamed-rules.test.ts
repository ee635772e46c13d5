import { expect, test } from "vitest";
import { run } from "../support/cli.ts";
import { guarded } from "./upstream.ts";

const { home, call, configure } = await guarded({}, { servers: ["billing", "shop"] });
const outcomes = async (serverName) => {
  const codes = [];
  for (const tool of ["balance", "pay", "refund"]) codes.push((await call(tool, {}, { serverName })).code);
  return codes.join(" ");
};

test.each([
  [{ Billing: { block_writes: true } }, "ok tool_denied tool_denied"],
  [{ Billing: { block_writes: true }, billing: { rate: "999/min" } }, "ok tool_denied tool_denied"],
  [{ BILLING: { tools: { Refund: { confirm: true } } } }, "ok ok confirmation_required"],
  [{ billing: { tools: { "POST /pay": { allow: ["human"] } } } }, "ok tool_denied ok"],
  [{ biling: { block_writes: true } }, "ok tool_denied tool_denied"],
  [{ "billing-api": { write: ["human"] } }, "ok tool_denied tool_denied"],
  [{ bililng: { read: ["human"] } }, "tool_denied tool_denied tool_denied"],
  [{ billing: { tools: { refnud: { confirm: true } } } }, "ok ok tool_denied"],
  [{ billing: { tools: { balanse: { allow: ["human"] } } } }, "tool_denied ok ok"],
  [{ billing: { tools: { pya: { confirm: true } } } }, "ok tool_denied ok"],
  [{ billing: { tools: { pay_bill: { confirm: true } } } }, "ok tool_denied ok"],
  [{ biling: { redact: false, write: ["local", "human", "agent"] } }, "ok ok ok"],
  [{ warehouse: { block_writes: true } }, "ok ok ok"],
])("under %j, balance, pay and refund are: %s", async (servers, expected) => {
  configure({ policy: { servers } });
  expect([await outcomes("billing"), await outcomes("shop")]).toEqual([expected, "ok ok ok"]);
});

test("the refusal, `policy explain` and `policy check` name the rule that names nothing", async () => {
  configure({ policy: { servers: { biling: { block_writes: true }, Shop: { block_writes: true } } } });
  const reason = /policy\.servers\.biling names nothing.*billing/;
  expect((await call("pay")).message).toMatch(reason);
  expect((await run(home, ["policy", "explain", "local", "billing", "pay"])).stdout).toMatch(reason);
  expect((await run(home, ["policy", "check"])).stdout).toMatch(
    /^policy\.servers\.biling names no[^\n]*"billing"\.\n$/,
  );
});
