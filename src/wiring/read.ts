import { messageOf } from "../base/errors.ts";
import { extract } from "../languages/extract.ts";
import { FILE_KEY, type FileFacts } from "../languages/facts.ts";
import { languageOf } from "../languages/index.ts";
import { languageFor } from "../languages/registry.ts";
import { familyOf } from "../languages/traits.ts";
import { markConventions } from "./conventions.ts";
import { markFile } from "./mark.ts";
import { rulesOf, UNITS } from "./rules.ts";
import { Found, newReport } from "./toolkit/found.ts";

const TEXT_READERS = UNITS.filter(({ text }) => text);

/** The frameworks that read this file's text. What they find may depend on its whole path. */
export const textReadersOf = (path: string) => TEXT_READERS.filter(({ appliesTo }) => appliesTo.files?.test(path));

/** All that one file says by itself. Undefined for a file that means nothing to any language or framework. */
export async function readFacts(path: string, text: string): Promise<FileFacts | undefined> {
  const fileName = path.slice(path.lastIndexOf("/") + 1);
  const facts = await extract(fileName, text, (builder) => {
    markConventions(builder, fileName, text);
    markFile(builder, fileName, text);
  });
  const report = newReport(path, facts);
  const language = facts.code && languageFor(fileName, facts.dialect);
  const family = language ? familyOf(language) : "";
  for (const unit of family ? rulesOf(family).units : [])
    unit.source?.({ text, family }, new Found(report, FILE_KEY, 1));
  for (const unit of textReadersOf(path)) {
    try {
      await unit.text?.({ path, text, facts }, new Found(report, FILE_KEY, 1));
    } catch (error) {
      facts.problem ??= `Could not be read to its end: ${messageOf(error).split("\n")[0]}`;
    }
  }
  if (report.findings.length > 0) facts.findings = report.findings;
  return languageOf(fileName) || facts.findings || facts.problem || facts.definitions.length > 0 ? facts : undefined;
}
