// A set's report as text.

const SHOWN_CASES = 20;

export function render({ kind, overall, groups, baselines, failures, misses }, withMisses) {
  const cell = (key, value) => value?.toFixed(/^(cases|failed|median_)/.test(key) ? 0 : 3) ?? "-";
  const present = (figures = {}) => Object.entries(figures).filter(([, value]) => value !== undefined);
  const pairs = (figures) =>
    present(figures)
      .map(([key, value]) => `${key}=${cell(key, value)}`)
      .join(" ");

  const lines = [];
  for (const { label, quality, ...detail } of withMisses ? misses.slice(0, SHOWN_CASES) : []) {
    lines.push(`${quality.toFixed(2)}  ${label}`);
    for (const [title, value] of Object.entries(detail)) {
      const items = [value ?? []].flat();
      const more = items.length > 10 ? [`and ${items.length - 10} more`] : [];
      if (items.length > 0) lines.push(`  ${title}:`, ...[...items.slice(0, 10), ...more].map((item) => `    ${item}`));
    }
  }
  for (const { label, error } of failures.slice(0, SHOWN_CASES)) lines.push(`FAILED  ${label}: ${error}`);

  const keys = present(overall).map(([key]) => key);
  const rows = [...Object.entries(groups), ["overall", overall]];
  const table = [
    [kind, ...keys, "baselines (all cases)"],
    ...rows.map(([name, figures]) => [name, ...keys.map((key) => cell(key, figures[key])), pairs(baselines[name])]),
  ];
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
  lines.push(
    ...table.map((row) =>
      row
        .map((text, column) => text.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    ),
  );
  return [...lines, `${kind} ${pairs(overall)}`].join("\n");
}
