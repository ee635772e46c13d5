import { expect, test } from "vitest";
import { readTool, served } from "../gateway/harness.ts";

const SOURCE =
  "class Login:\n    password: Secret\n\ndef check(form):\n    password = form.password\n    token = next_token\n";

/** The arguments, and the server's text. «kind:value» marks what must be masked. */
const CASES = [
  [{ path: "/srv/my app/config.yaml" }, "db:\n  user: app\n  password: «password:letmein»\n  token: ${TOKEN}\n"],
  [{ path: "C:\\app\\app.ini" }, "[db]\r\npwd = «password:abc»\r\nport = 1\r\n"],
  [{ file_path: "app/settings.py" }, 'SECRET_KEY = "«secret:insecure»"\nTOKEN = load()\n'],
  [{ uri: "file:///app/.env" }, "PORT=«secret:80»\n# OLD=«secret:opensesame»\nexport URL=${BASE}\nEMPTY=\n"],
  [{ path: ".env" }, "NOTE=«secret:'one»\n«secret:two'»\n"],
  [{ path: ".env" }, "Successfully wrote to .env"],
  [{ path: ".env" }, "--- .env\n+++ .env\n@@ -1 +1 @@\n-PIN=«secret:1»\n+PIN=«secret:2»\n"],
  [{ command: "cat -n compose.yml | head" }, "  7\t  POSTGRES_PASSWORD: «password:postgres»\n"],
  [{ path: "app.json" }, '{"db": {"pass": "«password:admin»", "user": "admin"}}'],
  [{ path: "login.py" }, SOURCE],
  [{ path: "src" }, SOURCE],
  [{ paths: ["a.toml", "b.py"] }, `a.toml:\npassword = "«password:root»"\n\n---\nb.py:\n${SOURCE}`],
  [{ repo_path: "/srv/app" }, `+++ b/values.yaml\n+password: «password:letmein»\n+++ b/login.py\n${SOURCE}`],
  [{ pattern: "password" }, "a/db.yml:3:password: «password:letmein»\na/db.ts:9:  password: Secret\n"],
  [
    {},
    '[{"filename":"db.yml","patch":"@@\\n+password: «password:letmein»"},{"filename":"db.py","patch":"@@\\n+password: Secret"}]',
  ],
];

test("a file of configuration is masked as the index masks it, and source stays as it is", async () => {
  const { call } = await served({ tools: [readTool("returns")] });
  const resultOf = (text) => ({
    content: [
      { type: "text", text },
      { type: "resource", resource: { text, uri: "file:///read" } },
    ],
    structuredContent: { content: text },
  });
  for (const [args, marked] of CASES) {
    const mark = /«(\w+):(.*?)»/g;
    const result = await call("up", "returns", { ...args, result: resultOf(marked.replace(mark, "$2")) });
    expect(result).toMatchObject(resultOf(marked.replace(mark, "[redacted:$1]")));
  }
});
