// Runs a command beside a real Ollama on loopback that has SmolLM2-135M-Instruct; by default, the wiki's opt-in suite.
// It needs micromamba, and keeps the program and the model under .cache/.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const MODEL_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];
const TEMPLATE =
  "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n";
/** A model never verifies its own writing, and there is only one, so it goes by two names. */
const NAMES = ["smollm2-writer", "smollm2-judge"];

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const program = path.resolve(".cache/ollama/bin/ollama");
const folder = path.resolve(".cache/smollm2");

if (!existsSync(program)) {
  const args = ["create", "-y", "-q", "-p", path.resolve(".cache/ollama"), "-c", "conda-forge", "ollama=0.24.0=cpu*"];
  execFileSync("micromamba", args, { stdio: "inherit" });
}
mkdirSync(path.join(folder, "weights"), { recursive: true });
for (const name of MODEL_FILES) {
  const file = path.join(folder, "weights", name);
  if (existsSync(file)) continue;
  const response = await fetch(`${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/${MODEL}/resolve/main/${name}`);
  if (!response.ok) throw new Error(`Cannot download ${name} of ${MODEL}: ${response.status}`);
  await writeFile(`${file}.part`, response.body);
  renameSync(`${file}.part`, file);
}

const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const url = `http://127.0.0.1:${probe.address().port}`;
probe.close();

const env = { ...process.env, HOME: folder, OLLAMA_HOST: url, OLLAMA_NO_CLOUD: "1", OLLAMA_NUM_PARALLEL: "1" };
const server = spawn(program, ["serve"], { env, stdio: "ignore" });
process.on("SIGINT", () => server.kill()).on("SIGTERM", () => server.kill());
try {
  while (!(await fetch(url).catch(() => undefined))) {
    if (server.exitCode !== null) throw new Error("Ollama did not start.");
    await sleep(100);
  }
  const threads = process.env.OLLAMA_THREADS ? `PARAMETER num_thread ${process.env.OLLAMA_THREADS}\n` : "";
  writeFileSync(
    path.join(folder, "Modelfile"),
    `FROM ./weights\nTEMPLATE """${TEMPLATE}"""\nPARAMETER stop <|im_end|>\n${threads}`,
  );
  execFileSync(program, ["create", NAMES[0]], { env, cwd: folder, stdio: "pipe" });
  execFileSync(program, ["cp", ...NAMES], { env, stdio: "pipe" });

  const suite = ["npx", "vitest", "run", "--config", "test/ollama.config.ts"];
  const [command, ...args] = process.argv.length > 2 ? process.argv.slice(2) : suite;
  const { status } = spawnSync(command, args, { env: { ...process.env, LOREGATE_TEST_OLLAMA: url }, stdio: "inherit" });
  process.exitCode = status ?? 1;
} finally {
  server.kill();
}
