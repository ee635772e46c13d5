// Just enough of Markdown to find a document's paragraphs by line, and to put other people's text into a page as text.

export interface Block {
  kind: "heading" | "paragraph" | "item" | "row";
  /** Indexes into the lines, the last included. */
  first: number;
  last: number;
  /** Its lines, without the marks of headings, lists and quotes. */
  lines: string[];
  /** Of a heading. */
  level: number;
  /** Indented, and not as the continuation of a list's item. */
  isIndentedCode: boolean;
}

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6}|={1,6})\s+(?=[^=\s])/;
const UNDERLINE = /^([=\-~^*_#])\1{2,}\s*$/;
const ITEM = /^\s*(?:[-*+]|\d{1,3}[.)])\s+/;
const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/;

/** The headings and the running text of Markdown, reStructuredText or AsciiDoc. Fenced code and comments are skipped. */
export function blocksOf(lines: readonly string[]): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let closer: string | undefined;
  let isInList = false;
  for (const [index, raw] of lines.entries()) {
    const line = raw.replace(/^\s*(?:>\s?)+/, "");
    if (closer) {
      if (closes(line, closer)) closer = undefined;
      continue;
    }
    closer = FENCE.exec(line)?.[1] ?? (/^\s*<!--(?!.*-->)/.test(line) ? "-->" : undefined);
    const text = line.replace(/<!--.*?-->/g, "").trim();
    const start = (kind: Block["kind"], content: string, level = 0) => {
      const isIndented = /^(?: {4}|\t)/.test(raw);
      if (!/^\s/.test(raw) || (kind === "item" && !isIndented)) isInList = kind === "item";
      const isIndentedCode = kind === "paragraph" && isIndented && !isInList;
      blocks.push({ kind, first: index, last: index, lines: [content], level, isIndentedCode });
      return blocks.at(-1);
    };
    const previous = open;
    const marks = HEADING.exec(line)?.[1];
    open = undefined;
    if (closer || !text) continue;
    if (marks) start("heading", text.slice(marks.length).replace(/\s#+$/, "").trim(), marks.length);
    else if (UNDERLINE.test(line)) underline(previous, index, line);
    else if (TABLE_RULE.test(text)) markTableHead(blocks.at(-1));
    else if (text.startsWith("|")) start("row", text.replace(/^\|\s*|\s*\|$/g, ""));
    else if (ITEM.test(line)) open = start("item", text.replace(ITEM, ""));
    else if (previous) {
      open = Object.assign(previous, { last: index });
      previous.lines.push(text);
    } else open = start("paragraph", text);
  }
  return blocks;
}

const closes = (line: string, closer: string) =>
  closer === "-->" ? line.includes(closer) : line.trim().startsWith(closer);

/** `=====` makes a heading of the paragraph above it, if that is one line. */
function underline(above: Block | undefined, last: number, line: string): void {
  if (above?.kind !== "paragraph" || above.lines.length > 1) return;
  Object.assign(above, { kind: "heading", last, level: line.startsWith("=") ? 1 : 2 });
}

/** The row above `|---|---|` counts as a heading, below all real ones. */
function markTableHead(above: Block | undefined): void {
  if (above?.kind === "row") Object.assign(above, { kind: "heading", level: 7 });
}

export function textOf(block: Block): string {
  return block.lines.join(" ");
}

const CODE_SPAN = /(`[^`]+`)/;

function outsideCode(text: string, change: (prose: string) => string): string {
  return text
    .split(CODE_SPAN)
    .map((piece, index) => (index % 2 === 1 ? piece : change(piece)))
    .join("");
}

/** One line without images, links, tags and emphasis. Code spans stay. */
export function plainText(markup: string): string {
  const unlinked = markup
    .slice(0, 4000)
    .replace(/\s+/g, " ")
    .replace(/!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])/g, "")
    .replace(/\[((?:[^[\]`]|`[^`]*`)*)\](?:\([^)]*\)|\[[^\]]*\])(?![^`\s]*`(?:\W|$))/g, "$1")
    .replace(/`([^`<]+?)(?: <[^>]*>)?`__?(?!\w)/g, "$1")
    .replace(/``([^`]+)``/g, "`$1`")
    .replace(/(?::\w+)+:`~?\.?([^`]+)`/g, "`$1`")
    .replace(/\{@(?:link|linkplain|code) ([^}]+)\}/g, "`$1`");
  return outsideCode(unlinked, (prose) =>
    prose
      .replace(/<\/?(?:a|b|i|p|br|em|strong|span|div|img|code|sub|sup|h\d)\b[^>]*>|\*\*/gi, "")
      .replace(/(?<=^|\s)(?:\[(\p{L}[\p{L}\p{N} .-]*)\]|\*(\w[\w -]*)(?<! )\*)(?=$|[\s.,;:])/gu, "$1$2"),
  )
    .trim()
    .replace(/ ?::$/, ".");
}

/** Text that stays one line of text, wherever it is put in a page. */
export function asText(text: string): string {
  const escaped = outsideCode(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), (prose) =>
    prose.replace(/[<`\\]|\](?=[(:])/g, "\\$&"),
  );
  return escaped.replace(/^(?:[#>|=~+-]|\*(?=[\s*]))/, "\\$&").replace(/^(\d+)([.)] )/, "$1\\$2");
}

/** Undoes `asText`, for a field that is no Markdown. */
export function unescaped(text: string): string {
  return outsideCode(text, (prose) => prose.replace(/\\([<`\\\]#>|=~+*.)-])/g, "$1"));
}

export function asCode(name: string): string {
  return `\`${name.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replaceAll("`", "'")}\``;
}

/** At most `max` characters, cut after a sentence where one ends late enough. */
export function shortened(text: string, max: number): string {
  if (text.length <= max) return text;
  const start = text.slice(0, max);
  const sentences = /^.*(?:(?<!\be\.g|\bi\.e)[.!?](?= )|[。！？])/.exec(start)?.[0] ?? "";
  if (sentences.length >= max / 5) return sentences;
  const words = start.slice(0, -1).replace(/ \S{0,30}$|[\uD800-\uDBFF]$/, "");
  return `${words.split("`").length % 2 === 0 ? words.slice(0, words.lastIndexOf("`")).trimEnd() : words}…`;
}
