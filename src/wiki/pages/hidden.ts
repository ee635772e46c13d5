/**
 * The indexes of the lines of a generated page that show a hidden repository, with the headings and the diagram that
 * they leave empty. Facts name another repository only on a line of its own, so nothing else is lost with it.
 */
export function linesToHide(lines: readonly string[], factsLine: number, hidden: ReadonlySet<string>): Set<number> {
  const hide = new Set<number>();
  if (hidden.size === 0) return hide;
  const names = [...hidden].map((name) => name.replace(/[^\p{L}\p{N}]/gu, ".{1,8}?")).join("|");
  const inProse = new RegExp(`(?<![\\w-])(?:${names})(?![\\w-])`, "iu");
  const inFacts = new RegExp(`^- \`(?:${names})[/\`]|^  .*\\["(?:${names})"\\]`, "iu");
  for (const [index, line] of lines.entries()) {
    if (!line.startsWith("#") && (index < factsLine ? inProse : inFacts).test(line)) hide.add(index);
  }

  const starts = [...lines.keys()].filter((index) => /^(## |<!--)/.test(lines[index] ?? ""));
  for (const [order, start] of starts.entries()) {
    const section = [...lines.keys()].slice(start, starts[order + 1]);
    const hasContent = section.some((index) => !hide.has(index) && !/^($|## |```|flowchart )/.test(lines[index] ?? ""));
    if (!hasContent) for (const index of section) hide.add(index);
  }
  return hide;
}
