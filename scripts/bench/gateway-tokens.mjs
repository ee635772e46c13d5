// The tokens that Omni and `_fields` save on GitHub's API, whose published example stands in for the reply.
// node scripts/bench/gateway-tokens.mjs
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { get_encoding } from "tiktoken";
import { exampleReplies, githubDescription } from "./gateway/github.mjs";
import { loregate } from "./gateway/processes.mjs";
import { loregateCommand, printTable, scratchFolder } from "./support/measure.mjs";

const [reply] = exampleReplies().get("pulls/list");
const upstream = createServer((_, response) =>
  response.setHeader("content-type", "application/json").end(JSON.stringify(reply)),
);
await once(upstream.listen(0, "127.0.0.1"), "listening");

const home = scratchFolder();
writeFileSync(path.join(home, "loregate.yaml"), "embedder: { provider: none }");
const address = `http://127.0.0.1:${upstream.address().port}`;
loregate(home, "registry", "add", "github", "--openapi", githubDescription(), "--base-url", address);
loregate(home, "registry", "enable", "github", "--all");

async function connect(server) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport(loregateCommand(home, "stdio", "--server", server)));
  return client;
}
const [direct, omni] = [await connect("github"), await connect("omni")];
const { tools } = await direct.listTools();
async function ask(name, input) {
  const { content, isError } = await omni.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return content[0].text;
}

const tool = { server: "github", tool: "pulls_list" };
const call = { ...tool, arguments: { owner: "octocat", repo: "Hello-World" } };
const found = await ask("discover_tools", { query: "list the open pull requests" });
if (!found.includes(`"${tool.tool}"`)) throw new Error(found);
const rows = [
  [`all ${tools.length} tools, listed`, JSON.stringify(tools)],
  ["Omni's four, listed", JSON.stringify((await omni.listTools()).tools)],
  ["discover_tools", found],
  ["get_tool_schema", await ask("get_tool_schema", tool)],
  [`the result, with ${reply.length} pull request`, await ask("invoke_tool", call)],
  [
    "the same with _fields: number, title, user.login",
    await ask("invoke_tool", { ...call, _fields: ["number", "title", "user.login"] }),
  ],
];
const encoding = get_encoding("o200k_base");
printTable(
  ["what the agent reads", "tokens"],
  rows.map(([title, text]) => [title, encoding.encode_ordinary(text).length]),
);
await Promise.all([direct.close(), omni.close()]);
process.exit();
