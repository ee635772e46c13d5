const LONGEST = 300;

export function oneLine(text: string): string {
  let line = text.length > LONGEST * 4 ? text.slice(0, LONGEST * 4) : text;
  if (line.includes("\n")) {
    const spaced = line.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "));
    line = spaced.replace(/(?<=[([])\n|,?\n(?=[)\]])/g, "").replaceAll("\n", " ");
  }
  line = line.trim();
  return line.length > LONGEST ? `${line.slice(0, LONGEST - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

export function firstParagraph(text: string): string {
  const start = text.trimStart().slice(0, LONGEST * 4);
  // Who wrote it, and since when, is no description.
  if (/^@(author|since|version|copyright|license|param|returns?|throws)\b/.test(start)) return "";
  const end = start.search(/\n[ \t]*(\n|@\w|:\w+(?: |:(?![\w:]*`)))/);
  return oneLine(end < 0 ? start : start.slice(0, end));
}

/** The text of line or block comments without their marks. */
export function uncomment(comment: string): string {
  return comment
    .slice(0, LONGEST * 8)
    .replace(/\*+\/\s*$/, "")
    .replace(/^[ \t]*(\/\*+!?|\/\/[/!]?|\*+|#+:?) ?/gm, "")
    .trim();
}
