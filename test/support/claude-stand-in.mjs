#!/usr/bin/env node
// Stands in for `claude -p`: takes its documented flags, asks the Claude API at ANTHROPIC_BASE_URL, and prints its result.
import { readdirSync } from "node:fs";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";

const [string, boolean] = [{ type: "string" }, { type: "boolean" }];
const { values } = parseArgs({
  options: {
    print: { ...boolean, short: "p" },
    model: string,
    "output-format": string,
    "json-schema": string,
    "system-prompt": string,
    tools: string,
    settings: string,
    "setting-sources": string,
    "strict-mcp-config": boolean,
    "no-session-persistence": boolean,
  },
});
if (!values.print || values["output-format"] !== "json")
  throw new Error("--json-schema needs --print and --output-format json");
if (values.tools !== "" || !values["strict-mcp-config"] || readdirSync(".").length > 0)
  throw new Error("started with tools or a project");
if (values["setting-sources"] !== "" || !JSON.parse(values.settings).disableAllHooks)
  throw new Error("started with the user's settings or hooks");

function finish(result) {
  console.log(JSON.stringify({ type: "result", subtype: "success", is_error: false, ...result }));
  process.exit(result.is_error ? 1 : 0);
}

const key = process.env.ANTHROPIC_AUTH_TOKEN || process.env.ANTHROPIC_API_KEY;
if (!key) finish({ is_error: true, result: "Not logged in · Please run /login" });
const response = await fetch(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, {
  method: "POST",
  headers: { "x-api-key": key, "anthropic-version": "2023-06-01" },
  body: JSON.stringify({
    model: values.model,
    max_tokens: 32_000,
    system: values["system-prompt"],
    messages: [{ role: "user", content: await text(process.stdin) }],
    output_config: { format: { type: "json_schema", schema: JSON.parse(values["json-schema"]) } },
  }),
});
const { error, model, content, stop_reason } = await response.json();
if (error) finish({ is_error: true, result: `API Error: ${response.status} ${error.message}` });
try {
  finish({
    result: "",
    stop_reason,
    structured_output: JSON.parse(content[0].text),
    modelUsage: { [model]: { outputTokens: 9 } },
  });
} catch {
  finish({ subtype: "error_max_structured_output_retries", is_error: true, stop_reason });
}
