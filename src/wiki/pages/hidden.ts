import { diagramIdOf, namesHidden, patternOfNames } from "../hidden-names.ts";

/**
 * The indexes of the lines of a page that show a hidden repository, with the headings and the diagram that
 * they leave empty. Facts name another repository only on a line of its own, so nothing else is lost with it.
 */
export function linesToHide(
  lines: readonly string[],
  isFact: (index: number) => boolean,
  hidden: ReadonlySet<string>,
): Set<number> {
  const hide = new Set<number>();
  if (hidden.size === 0) return hide;
  const names = patternOfNames(hidden);
  const inFacts = new RegExp(`^- \`${names}[/\`]|^  .*(?:${[...hidden].map(diagramIdOf).join("|")})`, "iu");
  for (const [index, line] of lines.entries()) {
    const isTitle = index === 0 && line.includes("/");
    if (isFact(index) ? inFacts.test(line) : !isTitle && namesHidden(line, hidden)) hide.add(index);
  }
  if (hide.size === 0) return hide;

  const starts = [...lines.keys()].filter((index) => /^(## |<!--)/.test(lines[index] ?? ""));
  for (const [order, start] of starts.entries()) {
    const section = [...lines.keys()].slice(start, starts[order + 1]);
    const hasContent = section.some(
      (index) => !hide.has(index) && !/^($|## |```|flowchart | {2}m\d+\[[^\]]*\]$)/.test(lines[index] ?? ""),
    );
    if (!hasContent) for (const index of section) hide.add(index);
  }
  return hide;
}
