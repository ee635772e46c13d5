import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAY_HOLD_SECRET, maskSecrets } from "../../src/base/secrets.ts";
import { Masker } from "../../src/gateway/guard/masking/masker.ts";

const masker = new Masker();
const maskValue = (value, by = masker) => JSON.parse(by.json(JSON.stringify(value)));
const GITHUB = `ghp_${"a1B2".repeat(9)}`;
const JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0.c2lnbmF0dXJlLXNpZ25hdHVyZQ";
const KEY_LINES = ["MIIEowIBAAKCAQEA".repeat(4), "q8Zr+/x9".repeat(8), "Zm9v=="];
const fenced = (lines) => ["-----BEGIN RSA PRIVATE KEY-----", ...lines, "-----END RSA PRIVATE KEY-----"];

/** «kind:value» marks what must be masked. Everything else must stay. */
function check(mask, marked) {
  const mark = /«(\w+):(.*?)»/gs;
  expect(mask(marked.replace(mark, "$2"))).toBe(marked.replace(mark, "[redacted:$1]"));
}

describe("source", () => {
  const key = fenced(KEY_LINES.map((line) => `«private_key:${line}»`));
  test.each([
    `const client = new Api("«token:${GITHUB}»"); // «token:AKIA${"Q7".repeat(8)}»`,
    `headers = {"Authorization": "Bearer «token:${JWT}»"}`,
    "DATABASE_URL=postgres://app:«password:s3cr3t»@db:5432/shop",
    'SECRET_KEY = "«secret:192b9bdd22ab9ed4d12e236c78afcb9a»"',
    'const apiKey: string = "«secret:k8Jd02nLq7Xw»"; password := "«secret:hunter2»"',
    "db:\n  password: «secret:Tr0ub4dor!»\n  user: app\nexport API_TOKEN=«secret:9f8e7d6c5b4a3f2e»",
    "Server=db;Password=«secret:Tr0ub4dor»;Port=1",
    key.join("\n"),
    `const key = ${key.map((line) => `"${line}\\n"`).join(" +\n    ")};\nconst after = compute(1);`,
    JSON.stringify({ private_key: key.join("\n"), next: "stays" }),
    'if (pem.startsWith("-----BEGIN RSA PRIVATE KEY-----")) return parse(pem, options, fallback, anotherArgument);',
    'token = "refresh_token"; secret = "oauth2_client_secret"; password = "password"; api_key = "${API_KEY}"',
    "password = get_password(user1)\nlogin(password=password1)\ntoken = sha256Digest\nfeed.Password = *f.Password\n  token: self.token2\n",
    'url = f"postgres://{user}:{password}@host"; api_key = "your-api-key-123"; cls = "sk-loading-spinner-container"',
    `next_page_token = "${JWT}"; commit = "1726be1638095a19edd134c77bde3aa2ece1e5d8"; author = "ann@example.org"`,
  ])("%s", (marked) => check(maskSecrets, marked));

  test("keeps every line on its line, and never masks a mask", () => {
    const pieces = [
      "\n",
      "\r\n",
      " ",
      '"',
      "=",
      ": ",
      "password",
      "token",
      "Bearer ",
      "a1B2c3D4e5F6",
      "://u:",
      "@",
      GITHUB,
      JWT,
      ...fenced(KEY_LINES),
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));
    const keepsLines = fc.property(texts, (text) => {
      const masked = maskSecrets(text);
      expect(masked.split("\n")).toHaveLength(text.split("\n").length);
      expect(masked === text || MAY_HOLD_SECRET.test(text)).toBe(true);
      expect(masked).not.toMatch(/\[redacted:\w*\[|\]\]/);
    });
    fc.assert(keepsLines, { seed: 10, numRuns: 2000 });
  });
});

describe("replies", () => {
  test.each([
    "Write to «email:ann.lee+tax@mail.example.co.uk», or <«email:o'neil@example.org»>. 연락처는«email:kim@example.kr»입니다",
    "/users?mail=«email:ann%40example.org»&q=%22«email:bob%40example.org»%22",
    "Call «phone:+1 (415) 555-2671», «phone:+442079460958», «phone:415-555-2671» or «phone:010-1234-5678».",
    "Cards «card:4111 1111 1111 1111», «card:5500-0000-0000-0004» and «card:378282246310005».",
    "«card:4111111111111111» «card:5500000000000004»",
    "Room 12 «phone:415-555-2671», order 7 «card:4111 1111 1111 1111» 12/28",
    "IBAN «iban:DE89 3704 0044 0532 0130 00» BIC COBADEFF, «iban:GB82WEST12345698765432».",
    "«national_id:078-05-1120», «national_id:900101-1234567», «national_id:11010519491231002X», «national_id:AB 12 34 56 C», «national_id:12345678Z»",
    'Bad request: {"id": 4111111111111111, "password": "«password:correct horse»"} was sent',
    "git@github.com:octo/hello.git logo@2x.png lodash@4.17.21 actions/checkout@v4 https://user@host.example/",
    "2024-01-15T10:30:00+09:00 2024-01-15 1.0.0+20130313144700 192.168.100.1000 +37.7749295 1,234,567,890,123",
    "550e8400-e29b-41d4-a716-446655440000 41111111-1111-1111-4111-111111111111 1726be1638095a19edd134c77bde3aa2ece1e5d8",
    "4111111111111112 1700000000000 1234567890123456789 0.4111111111111111 DE89370400440532013001 978-3-16-148410-0",
    "«card:4111111111111111»\n".repeat(20),
    "See [the feed](https://git.example/ann.atom?token=«secret:AB12cd») or https://maps.example/?api_key=«secret:k8Jd02nLq7Xw».",
    "7,«card:4111111111111111»,12,«phone:415-555-2671»,3",
    "Order #302-555-1234, SKU AB123456C, <tracking_number>415-555-2671</tracking_number>, tel: «phone:302-555-1234»",
    "order_id: 302-555-1234\ncaller id: «phone:302-555-1234»\n4006381333023",
    'Next page: https://api.example/items?token=AB12cd34&api_key=«secret:k8Jd02nLq7Xw» <https://a.example/?token=AB12cd34>; rel="next"',
  ])("text: %s", (marked) => check((text) => masker.text(text), marked));

  test.each([
    '{"accessToken": "«token:abc123xyz»", "client_secret": "«secret:word»", "PASSWORD": "«password:x»", "token_type": "bearer"}',
    '{"phone": "«phone:4155552671»", "ssn": "«national_id:078051120»", "card": {"cvc": "«card:123»", "last4": "1111"}}',
    '{"env": [{"name": "DB_PASSWORD", "value": "«password:pw»"}, {"name": "PORT", "value": "8080"}], "api_keys": ["«secret:k-12345»"]}',
    '{"«email:ann@example.org»": 1, "note": "«email:bob@example.org»", "inner": "{\\"password\\":\\"«password:x»\\"}"}',
    '{ "id" : 4111111111111111, "order_id": "4111111111111111", "price": 1.10, "big": 1e400, "name": "\\u00e9\\\\" }',
    `{"nextPageToken": "${JWT}", "next": "${JWT}", "cursor": {"mail": "a@example.org"}, "paging": {"token": "abc123xyz"}, "session": "«token:${JWT}»"}`,
    `{"next_url": "https://api.example/items?page_token=${JWT}&access_token=«token:${GITHUB}»"}`,
    '{"password": "${DB_PASSWORD}", "access_token": "$SENTRY_TOKEN", "secret": "«secret:$ecret»"}',
    `{"token": "ETH", "secrets": "write", "secret_scanning": "enabled", "password": "", "blob": "${"QUJD".repeat(64)}/AIza${"B".repeat(35)}"}`,
    '{"order_id": "302-555-1234", "sku": "AB123456C", "ean": "4222222222222", "invoice": {"number": "078-05-1120"}}',
    '{"caller_id": "«phone:302-555-1234»", "payment_id": "«card:4111 1111 1111 1111»", "phone": {"number": "«phone:3025551234»"}}',
    '{"next": "https://a.example/x?token=AB12cd34&access_token=«secret:k8Jd02nLq7Xw»", "feed": "https://a.example/x?token=«secret:AB12cd34»"}',
    '{"links": [{"rel": "next", "href": "/x?token=AB12cd34"}], "_links": {"next": {"href": "/x?token=AB12cd34"}}, "@odata.nextLink": "/x?token=AB12cd34"}',
  ])("JSON: %s", (marked) => check((text) => masker.text(text), marked));

  test("a number is masked only for its field's name", () => {
    const kept = { id: 4155552671, mobile: 1520331, token: 50256123, secret: 1 };
    expect(
      maskValue({ ...kept, phone: 4155552671, password: 1234, salary: [-1.5] }, new Masker({ fields: ["salary"] })),
    ).toEqual({
      ...kept,
      phone: "[redacted:phone]",
      password: "[redacted:password]",
      salary: ["[redacted:field]"],
    });
  });

  test("a private key is found in base64, as Kubernetes serves it", () => {
    const encoded = (lines) => Buffer.from(lines.join("\n")).toString("base64");
    const data = {
      "tls.key": encoded(fenced(KEY_LINES)),
      "tls.crt": encoded(["-----BEGIN CERTIFICATE-----", ...KEY_LINES]),
    };
    expect(maskValue({ data })).toEqual({ data: { ...data, "tls.key": "[redacted:private_key]" } });
  });

  test("a value that is escaped in JSON is found, and masked keys stay apart", () => {
    expect(masker.text('["ann\\u0040example.org"]')).toBe('["[redacted:email]"]');
    expect(Object.values(maskValue({ "a@example.org": 1, "b@example.org": 2 }))).toEqual([1, 2]);
  });

  test.each([
    ["base64", "", "QUJD", ""],
    ["empty lines", "", "\n\n\n\n", "!"],
    ["the start of a JWT", "eyJ", "aaa-", ""],
  ])("megabytes of %s come through", (_, start, unit, end) => {
    const text = start + unit.repeat(2_000_000) + end;
    expect(masker.text(text) === text).toBe(true);
  });

  test("a long text has pauses, in which a server answers others, and is masked as a short one is", () => {
    const part = `${fenced(KEY_LINES).join("\n")}\n"password":\n "letmein" ann@example.org\n`;
    const parts = Array(2000).fill(part);
    for (const shape of [(all) => all.join(""), JSON.stringify, (all) => JSON.stringify({ text: all.join("") })]) {
      const steps = masker.steps(shape(parts), { hide: (kind) => `[redacted:${kind}]`, files: [] });
      expect([...steps].length).toBeGreaterThan(2);
      expect(masker.text(shape(parts)) === shape(Array(parts.length).fill(masker.text(part)))).toBe(true);
    }
  });

  test("any JSON keeps its shape, its numbers and its harmless text", () => {
    const shape = (value) => JSON.stringify(value, (_, inner) => (typeof inner === "string" ? "" : inner));
    const keepsShape = fc.property(fc.jsonValue({ stringUnit: "grapheme" }), (value) => {
      const masked = JSON.parse(masker.text(JSON.stringify({ value, mail: "ann@example.org" })));
      expect([shape(masked.value), masked.mail]).toEqual([shape(value), "[redacted:email]"]);
    });
    fc.assert(keepsShape, { seed: 10, numRuns: 500 });
  });
});
