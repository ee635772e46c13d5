import type { FileFacts } from "./facts.ts";
import { Builder } from "./reading/builder.ts";
import { finish } from "./reading/finish.ts";
import { localsIn } from "./reading/locals.ts";
import { languageFor } from "./registry.ts";

/** Sees a file that has been read, and may add to it, before what nothing uses is dropped. */
export type AfterReading = (builder: Builder, fileName: string, text: string) => void;

/** Reads one file, given its base name and its text with LF line ends. What goes wrong ends up in `problem`. */
export async function extract(fileName: string, text: string, afterReading?: AfterReading): Promise<FileFacts> {
  const named = languageFor(fileName);
  if (!named) return { definitions: [] };
  const language = named.dialects?.find((dialect) => dialect.recognises?.(text, fileName)) ?? named;
  const builder = new Builder(language);
  try {
    await (await language.reader(fileName))(builder, text, fileName);
  } catch (error) {
    builder.problem =
      error instanceof RangeError
        ? "Nested too deeply; only its beginning was read"
        : `Could not be read to its end: ${(error instanceof Error ? error.message : String(error)).split("\n")[0]}`;
  }
  afterReading?.(builder, fileName, text);
  const facts = finish(builder);
  if (facts.code) facts.locals = localsIn(builder.symbols, builder.uses);
  if (language !== named) facts.dialect = language.name;
  return facts;
}
