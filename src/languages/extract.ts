import type { FileFacts } from "./facts.ts";
import { Builder } from "./reading/builder.ts";
import { finish } from "./reading/finish.ts";
import { languageFor } from "./registry.ts";
import { markServices } from "./services/mark.ts";

/** Reads one file, given its base name and its text with LF line ends. What goes wrong ends up in `problem`. */
export async function extract(fileName: string, text: string): Promise<FileFacts> {
  const language = languageFor(fileName);
  if (!language) return { definitions: [] };
  const builder = new Builder(language);
  try {
    await (await language.reader(fileName))(builder, text, fileName);
  } catch (error) {
    builder.problem =
      error instanceof RangeError
        ? "Nested too deeply; only its beginning was read"
        : `Could not be read to its end: ${(error instanceof Error ? error.message : String(error)).split("\n")[0]}`;
  }
  markServices(builder, fileName, text);
  return finish(builder);
}
