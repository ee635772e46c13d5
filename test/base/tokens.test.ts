import { readFileSync } from "node:fs";
import fc from "fast-check";
import { get_encoding } from "tiktoken";
import { expect, test } from "vitest";
import { countTokens } from "../../src/base/tokens.ts";

const encoding = get_encoding("o200k_base");
const reference = (text) => encoding.encode_ordinary(text).length;

test.each([
  ["source", readFileSync("src/base/settings/load.ts", "utf8")],
  ["JSON", JSON.stringify({ text: readFileSync("package-lock.json", "utf8").slice(0, 30_000) })],
  ["Korean", "세션을 저장하는 방법은 무엇입니까? session을 확인하세요."],
  ["Japanese and Chinese", "認証トークンを検証する。请求的上下文如何处理？"],
  ["Thai, Arabic and emoji", "การจัดการคำขอ معالجة الطلبات 👩‍💻🎉 <|endoftext|>"],
])("counts %s as tiktoken does", (_, text) => {
  expect(countTokens(text)).toBe(reference(text));
});

test("counts any text as tiktoken does", () => {
  const text = fc.oneof(fc.string({ maxLength: 200 }), fc.string({ unit: fc.constantFrom(..."aZ 9\n\t'sé한字/-") }));
  fc.assert(
    fc.property(text, (sample) => countTokens(sample) === reference(sample)),
    { seed: 1, numRuns: 1000 },
  );
});

test("a long run without spaces is counted closely", () => {
  const run = "字符串".repeat(1000);
  expect(countTokens(run) / reference(run)).toBeCloseTo(1, 1);
});
