import fc from "fast-check";
import { expect, test } from "vitest";
import { exactNumber, isExactNumber, parseJson, withRoundedNumbers } from "../../src/base/json.ts";

test("integers of any size survive parsing and writing, wherever they stand", () => {
  const integers = fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n });
  fc.assert(
    fc.property(integers, integers, fc.string({ unit: "grapheme" }), (first, second, words) => {
      const text = `{"a":${first},"b":[${second},{"c":${JSON.stringify(words)},"d":[1.5,${first}]}]}`;
      expect(JSON.stringify(parseJson(text))).toBe(text);
      expect(JSON.stringify(parseJson(`${first}`))).toBe(`${first}`);
      expect(JSON.stringify([exactNumber(second)])).toBe(`[${second}]`);
    }),
    { seed: 1 },
  );
});

test("only integers that would be rounded are special", () => {
  const parsed = parseJson('[9007199254740991, 9007199254740993, 1234567890123456.5, {"rawJSON":"1"}]');
  expect(parsed.map(isExactNumber)).toEqual([false, true, false, false]);
  expect(withRoundedNumbers(parsed)).toEqual([9007199254740991, 2 ** 53, 1234567890123456.5, { rawJSON: "1" }]);
});

test("wide characters beside a long integer, and digits in strings and decimals, stay as they are", () => {
  const text = String.raw`{"note":"it’s fine","order":9207199254741003,"quoted":"\\\" 9207199254741003","tiny":1e-7}`;
  expect(JSON.stringify(parseJson(text))).toBe(text);
  expect(() => parseJson("{ 9207199254741003: 1}")).toThrow(SyntaxError);
  expect(() => parseJson("[09207199254741003]")).toThrow(SyntaxError);
});

test("a decimal keeps the digits that a double would lose", () => {
  const text = "[12345678901234567.89,0.123456789012345678,0.30000000000000004]";
  expect([JSON.stringify(parseJson(text)), parseJson(text).map(isExactNumber)]).toEqual([text, [true, true, false]]);
});
