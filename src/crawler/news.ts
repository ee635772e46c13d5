import { counted } from "../base/words.ts";
import type { CrawlReport } from "./crawl.ts";

/** A line for each thing that a crawl changed, put up for review or could not read. */
export function newsOf({ servers, problems }: Pick<CrawlReport, "servers" | "problems">): string[] {
  const faults = problems.map(
    ({ file, error }) => `Skipped ${error.message.startsWith(file) ? "" : `${file}: `}${error.message}`,
  );
  const news = servers.flatMap(({ name, changed, pending, error }) => [
    ...(error ? [`${name}: ${error.message} ${error.hint}`] : []),
    ...(changed ? [`${name}: ${changed}`] : []),
    ...(pending > 0
      ? [`${name}: ${counted(pending, "change")} to review with \`loregate registry diff ${name}\``]
      : []),
  ]);
  return [...news, ...faults];
}
