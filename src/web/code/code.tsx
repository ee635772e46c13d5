import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Excerpt } from "../../api/knowledge.ts";
import { moduleHook } from "../api/modules.ts";
import { CopyButton } from "../ui/copy.tsx";
import type { Token } from "./highlight.ts";
import { languageOfPath, Preformatted, plainLines, Tokens } from "./tokens.tsx";

const useHighlighter = moduleHook(() => import("./highlight.ts"));

/** Plain until the grammars have loaded, and for good if they cannot. */
export function useHighlighted(text: string, language: string): Token[][] {
  const loaded = useHighlighter(language !== "");
  return useMemo(
    () => (typeof loaded === "object" ? loaded.highlight(text, language) : undefined) ?? plainLines(text),
    [text, language, loaded],
  );
}

export function CodeBlock({ text, language }: { text: string; language: string }) {
  return (
    <div class="code-block">
      <Preformatted lines={useHighlighted(text, language)} />
      <CopyButton text={text} />
    </div>
  );
}

interface ExcerptProps {
  excerpt: Excerpt;
  /** The indexes of the lines to show. All are highlighted together, since a comment may span them. */
  shown?: [from: number, to: number];
  decorate?: (text: string) => ComponentChildren;
}

const TAB = "    ";

/** The rest of a wrapped line stands further in than its start, as far as there is room. */
function hangOf(line = ""): number {
  return line.replaceAll("\t", TAB).search(/\S|$/) + TAB.length;
}

export function NumberedLines({ excerpt, shown: [from, to] = [0, Infinity], decorate }: ExcerptProps) {
  const lines = useHighlighted(excerpt.lines.join("\n"), languageOfPath(excerpt.path));
  return (
    <div class="lines wrapped">
      {lines.slice(from, to).map((line, index) => (
        <div key={excerpt.first + from + index} class="line">
          <span class="number">{excerpt.first + from + index}</span>
          <code style={{ "--hang": `${hangOf(excerpt.lines[from + index])}ch` }}>
            <Tokens line={line} decorate={decorate} />
          </code>
        </div>
      ))}
    </div>
  );
}
