import { extract } from "../languages/extract.ts";
import type { FileFacts } from "../languages/facts.ts";
import { languageOf } from "../languages/index.ts";
import { markConventions } from "./conventions.ts";
import { apiFacts } from "./toolkit/api-facts.ts";
import { markServices } from "./toolkit/mark.ts";

/** All that one file says by itself. Undefined for a file that neither a language nor a framework reads. */
export async function readFacts(path: string, text: string): Promise<FileFacts | undefined> {
  const fileName = path.slice(path.lastIndexOf("/") + 1);
  if (!languageOf(fileName)) return apiFacts(fileName, text);
  return extract(fileName, text, (builder) => {
    markConventions(builder, fileName, text);
    markServices(builder, fileName, text);
  });
}
