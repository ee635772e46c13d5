export const JSON_FLAG = ["--json", "print JSON"] as const;

/** Prints a report as JSON when --json is given, and otherwise as text for people. */
export function printReport<Report>(report: Report, options: { json?: boolean }, render: (report: Report) => string) {
  console.log(options.json ? JSON.stringify(report, null, 2) : printable(render(report)));
}

/** Text from a repository or an upstream must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

/** Rows in aligned columns. The first row is the heading. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => String(cell).replace(/\s+/g, " ")));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return cells.map((row) => line(row).trimEnd()).join("\n");
}
