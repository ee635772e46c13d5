// Runs the common commands once, so that V8's code cache in dist/ holds the compiled form of the functions that they use.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const PYTHON = `import os\nclass Cart:\n    def add(self, item: str) -> int:\n        return len([os.path.join(item, "a")])\nCart().add("x")\n`;
const CLIENT = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "build", version: "1" } };
const REQUESTS = [
  ["initialize", CLIENT],
  ["tools/list", {}],
  ["tools/call", { name: "graph_get_symbol", arguments: { target: "Cart" } }],
  ["tools/call", { name: "graph_impact", arguments: { target: "Cart.add" } }],
  ["tools/call", { name: "rag_search", arguments: { query: "add to cart" } }],
];

export function makeCodeCache() {
  const folder = mkdtempSync(path.join(os.tmpdir(), "loregate-build-"));
  const [home, sample] = ["home", "sample"].map((name) => path.join(folder, name));
  const run = (args, input = "") =>
    execFileSync(process.execPath, ["dist/loregate.js", "--home", home, ...args], {
      input,
      env: { ...process.env, LOREGATE_SAVE_CODE_CACHE: "1" },
      stdio: "pipe",
    });
  try {
    mkdirSync(home);
    writeFileSync(path.join(home, "loregate.yaml"), "embedder: { provider: none }\n");
    cpSync("src/graph/targets", sample, { recursive: true });
    writeFileSync(path.join(sample, "cart.py"), PYTHON);
    run(["index", sample]);
    writeFileSync(path.join(sample, "cart.py"), `${PYTHON}def total(cart): return cart.add("y")\n`);
    run(["index"]);
    // So much source makes the indexer change V8's flags, under which code is saved apart.
    cpSync("src/wiring/toolkit", path.join(sample, "more"), { recursive: true });
    writeFileSync(path.join(sample, "cart.py"), PYTHON);
    run(["index"]);
    const messages = REQUESTS.map(([method, params], id) => JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    run(["stdio"], `${messages.join("\n")}\n`);
    run(["check", "-"], "--- a/cart.py\n+++ b/cart.py\n@@ -1,3 +1,2 @@\n import os\n-def gone(): pass\n class Cart:\n");
    run(["hook", "claude-code", "--timeout", "0"], JSON.stringify({ hook_event_name: "SessionStart", cwd: sample }));
    run(["registry", "add", "shop", "--", process.execPath, path.resolve("scripts/bench/gateway/upstream.mjs")]);
    run(["registry", "enable", "shop", "--all"]);
    run(["mcp", "call", "shop", "get_order", '{"id": 1}']);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
