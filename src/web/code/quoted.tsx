import type { Excerpt } from "../../api/knowledge.ts";
import { addressOf, lineRange } from "../addresses.ts";
import { Place } from "../ui/text.tsx";
import { NumberedLines } from "./code.tsx";

/** Runs of lines, those of one file under one link to its source. */
export function Quoted({ excerpts }: { excerpts: readonly Excerpt[] }) {
  return excerpts.map((excerpt, index) => {
    const { path, first, last } = excerpt;
    return (
      <div key={`${path}:${first}`} class="quoted">
        {path !== excerpts[index - 1]?.path && (
          <a class="place" href={addressOf.source(path, { at: lineRange(first, last) })}>
            <Place text={`${path}:${first}`} />
          </a>
        )}
        <NumberedLines excerpt={excerpt} />
      </div>
    );
  });
}
