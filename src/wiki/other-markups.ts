const ADORNMENT = /^([!-/:-@[-`{-~])\1{2,}\s*$/;
const ASCIIDOC_BLOCK = /^(-{4,}|\.{4,}|\/{4,}|\+{4,})\s*$/;
/** A comment, an anchor, a block's attributes or title, or a table's edge. */
const ASCIIDOC_ASIDE = /^(\/\/|\[.*\]\s*$|\.\p{L}|\|===|(include|ifn?def|endif|toc|image)::)/u;

/** A document's lines, with the titles and code of reStructuredText and AsciiDoc written as Markdown's. None moves. */
export function asMarkdown(file: string, lines: readonly string[]): readonly string[] {
  if (/\.rst$/i.test(file)) return fromRst(lines);
  return /\.(adoc|asciidoc)$/i.test(file) ? fromAsciiDoc(lines) : lines;
}

/** Any punctuation may adorn a title, and each style takes the next level when it first appears. */
function fromRst(lines: readonly string[]): string[] {
  const result = [...lines];
  const styles: string[] = [];
  let isInDirective = false;
  for (const [index, line] of lines.entries()) {
    const mark = ADORNMENT.exec(lines[index + 1] ?? "")?.[1];
    isInDirective = /^\.\.( |$)/.test(line) || (isInDirective && /^(\s|$)/.test(line));
    if (isInDirective) result[index] = "";
    else if (mark && line.trim() !== "" && !ADORNMENT.test(line)) {
      const style = lines[index - 1]?.trim() === lines[index + 1]?.trim() ? mark + mark : mark;
      if (!styles.includes(style)) styles.push(style);
      result[index] = `${"#".repeat(Math.min(6, styles.indexOf(style) + 1))} ${line.trim()}`;
    } else if (ADORNMENT.test(line)) result[index] = "";
    else result[index] = line.replace(/^(\s*)[#=]/, "$1\\#");
  }
  return result;
}

function fromAsciiDoc(lines: readonly string[]): string[] {
  let closer: string | undefined;
  return lines.map((line, index) => {
    const wasInBlock = closer !== undefined;
    const above = lines[index - 1] ?? "";
    const isUnderline = /^[^\s[.]/.test(above) && Math.abs(above.length - line.length) <= 1;
    if (line.trim() === closer) closer = undefined;
    else if (!closer && !isUnderline) closer = ASCIIDOC_BLOCK.exec(line)?.[1];
    if (wasInBlock || closer || ASCIIDOC_ASIDE.test(line)) return "";
    // Attributes are settings, but for the status. The line under the title names the author.
    if (/^:(?!status:)[\w!-]+:/i.test(line) || (/^= /.test(above) && !/^:|status/i.test(line))) return "";
    return line.replace(/^(\w[\w ]*)::( |$)/, "$1:$2");
  });
}
