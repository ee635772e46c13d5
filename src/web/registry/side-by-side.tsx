import { diffArrays, diffWordsWithSpace } from "diff";
import { useMemo, useState } from "preact/hooks";
import { counted, Revealed } from "../ui/text.tsx";

const CONTEXT_LINES = 3;
/** Past this many differences, the two sides are shown as wholly different. */
const BOUNDED = { maxEditLength: 1000 };

interface Pair {
  before?: string;
  after?: string;
}

function pairsOf(beforeText: string, afterText: string): Pair[] {
  const [before = [], after = []] = [beforeText, afterText].map((text) => (text ? text.split("\n") : []));
  const parts = diffArrays(before, after, BOUNDED) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return parts.flatMap(({ value, added, removed }, index): Pair[] => {
    if (!added && !removed) return value.map((line) => ({ before: line, after: line }));
    if (added) return parts[index - 1]?.removed ? [] : value.map((line) => ({ after: line }));
    const next = parts[index + 1];
    const replacing = next?.added ? next.value : [];
    const length = Math.max(value.length, replacing.length);
    return Array.from({ length }, (_, row) => ({ before: value[row], after: replacing[row] }));
  });
}

const differs = ({ before, after }: Pair) => before !== after;

export function SideBySide({ before, after }: Required<Pair>) {
  const pairs = useMemo(() => pairsOf(before, after), [before, after]);
  const [isWhole, setWhole] = useState(false);
  const isShown = pairs.map(
    (_, row) => isWhole || pairs.slice(Math.max(0, row - CONTEXT_LINES), row + CONTEXT_LINES + 1).some(differs),
  );
  return (
    <div class="diff">
      {pairs.map((pair, row) => {
        if (isShown[row]) return <Row key={row} {...pair} />;
        if (isShown[row - 1] === false) return null;
        const end = isShown.indexOf(true, row);
        return (
          <button key={row} type="button" onClick={() => setWhole(true)}>
            {counted((end < 0 ? pairs.length : end) - row, "unchanged line")}
          </button>
        );
      })}
    </div>
  );
}

function Row({ before, after }: Pair) {
  const words = diffWordsWithSpace(before ?? "", after ?? "", BOUNDED) ?? [
    { value: before ?? "", removed: true, added: false },
    { value: after ?? "", removed: false, added: true },
  ];
  const side = (Change: "del" | "ins") =>
    words
      .filter(({ added, removed }) => (Change === "del" ? !added : !removed))
      .map(({ value, added, removed }, index) => {
        const text = <Revealed text={value} />;
        return added || removed ? <Change key={index}>{text}</Change> : text;
      });
  const lookOf = (text: string | undefined, changed: string) => {
    if (text === undefined) return "absent";
    return before === after ? "same" : changed;
  };
  return (
    <>
      <div class={lookOf(before, "removed bad")}>{side("del")}</div>
      <div class={`after ${lookOf(after, "added good")}`}>{side("ins")}</div>
    </>
  );
}
