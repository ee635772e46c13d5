import type { ComponentChildren } from "preact";
import type { Token } from "./highlight.ts";

export const languageOfPath = (path: string) => path.split(/[./]/).at(-1)?.toLowerCase() ?? "";

export const plainLines = (text: string): Token[][] => text.split("\n").map((line) => [[line]]);

/** `decorate` may turn parts of a token's text into links or marks. */
export function Tokens({ line, decorate }: { line: readonly Token[]; decorate?: (text: string) => ComponentChildren }) {
  return line.map(([text, look]) => {
    const content = decorate?.(text) ?? text;
    return look ? <span class={look}>{content}</span> : content;
  });
}

export function Preformatted({ lines }: { lines: readonly Token[][] }) {
  return (
    <pre>
      {lines.map((line, index) => (
        <>
          {index > 0 && "\n"}
          <Tokens line={line} />
        </>
      ))}
    </pre>
  );
}
