import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { MANIFEST_PATH, manifestText } from "../../server/manifest.ts";

export default function manifest(command: Command): void {
  command
    .description("write the list of the eight tools as a JSON file")
    .option("--out <file>", "where to write it; - prints it", MANIFEST_PATH)
    .action(({ out }: { out: string }) => {
      if (out === "-") return void process.stdout.write(manifestText());
      try {
        mkdirSync(path.dirname(out), { recursive: true });
        writeFileSync(out, manifestText());
      } catch (cause) {
        const hint = "Name a file that you can write, with --out.";
        throw new LoregateError("storage_failed", `Cannot write ${out}: ${messageOf(cause)}`, hint, { cause });
      }
      console.log(path.resolve(out));
    });
}
