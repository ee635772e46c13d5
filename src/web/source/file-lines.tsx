import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { FileView } from "../../api/knowledge.ts";
import { addressOf, lineRange } from "../addresses.ts";
import { useHighlighted } from "../code/code.tsx";
import { languageOfPath, Tokens } from "../code/tokens.tsx";
import { focusContent, SkipToPanel } from "../ui/focus.tsx";

/** As in the style sheet. The browser lays out only the blocks that are on the screen. */
const LINE_PX = 20;
const BLOCK_LINES = 100;
const LINES_ABOVE = 5;
const WORDS = /[\p{L}\p{N}_$]+/gu;

/** The lines are built once for a file: what is chosen in it is only laid over them. */
export function FileLines({ file, at = "" }: { file: FileView; at?: string }) {
  const { path } = file;
  const { route } = useLocation();
  const frame = useRef<HTMLElement>(null);
  const lines = useHighlighted(
    useMemo(() => file.lines.join("\n"), [file]),
    languageOfPath(path),
  );
  const [first = 0, last = first] = at.split("-").map(Number);
  useLayoutEffect(() => {
    const { scrollTop = 0, clientHeight = 0 } = frame.current ?? {};
    const isInSight = (first - 1) * LINE_PX >= scrollTop && (first + 2) * LINE_PX < scrollTop + clientHeight;
    if (first > 0 && !isInSight) frame.current?.scrollTo(0, (first - 1 - LINES_ABOVE) * LINE_PX);
  }, [at]);
  useLayoutEffect(() => void (document.activeElement?.id === "content" && focusContent()), []);

  const blocks = useMemo(() => {
    const places = new Map(file.names.map(([line, word, means, target]) => [`${line} ${word}`, { means, target }]));
    const named = new Set(file.names.map(([line]) => line));
    const linked = (line: number) => (text: string) => {
      const pieces: ComponentChildren[] = [];
      let done = 0;
      for (const { 0: word, index } of text.matchAll(WORDS)) {
        const place = places.get(`${line} ${word}`);
        if (!place) continue;
        const href =
          place.means === "symbol"
            ? addressOf.source(path, { at: line, symbol: place.target })
            : addressOf.source(place.target);
        pieces.push(text.slice(done, index), <a href={href}>{word}</a>);
        done = index + word.length;
      }
      return done === 0 ? text : [...pieces, text.slice(done)];
    };
    const rows = lines.map((line, index) => (
      <div key={index} class="line">
        <a class="number" href={addressOf.source(path, { at: index + 1 })} tabIndex={-1} data-line={index + 1}>
          {index + 1}
        </a>
        <code>
          <Tokens line={line} decorate={named.has(index + 1) ? linked(index + 1) : undefined} />
        </code>
      </div>
    ));
    return Array.from({ length: Math.ceil(rows.length / BLOCK_LINES) }, (_, block) => {
      const held = rows.slice(block * BLOCK_LINES, (block + 1) * BLOCK_LINES);
      return (
        <div key={block} class="block" style={{ height: `${held.length * LINE_PX}px` }}>
          {held}
        </div>
      );
    });
  }, [file, lines]);
  const columns = useMemo(() => file.lines.reduce((most, line) => Math.max(most, columnsOf(line)), 0), [file]);

  function extendChoice(event: MouseEvent): void {
    const line = event.target instanceof HTMLElement && Number(event.target.dataset.line);
    if (!event.shiftKey || !line || !first) return;
    event.preventDefault();
    route(addressOf.source(path, { at: lineRange(Math.min(first, line), Math.max(first, line)) }), true);
  }

  const chosenLines = Math.min(last, lines.length) - first + 1;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <section class="file" aria-label="Source" tabIndex={0} ref={frame} onClickCapture={extendChoice}>
      <SkipToPanel />
      <div class="lines" style={{ minWidth: `calc(${columns}ch + 80px)` }}>
        {first > 0 && chosenLines > 0 && (
          <div
            class="chosen"
            style={{ marginTop: `${(first - 1) * LINE_PX}px`, height: `${chosenLines * LINE_PX}px` }}
          />
        )}
        {blocks}
      </div>
    </section>
  );
}

const columnsOf = (line: string) => line.replaceAll("\t", "    ").replace(/[\u1100-\uffff]/g, "  ").length;
