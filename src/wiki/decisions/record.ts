import path from "node:path";
import { type Block, blocksOf, plainText, shortened, textOf } from "../markdown.ts";
import { asMarkdown } from "../other-markups.ts";
import { parseDocument } from "../shelves/front-matter.ts";
import { statusOf } from "./status.ts";

export interface DecisionRecord {
  title: string;
  /** In English and in lower case where it is one of the usual ones; "unknown" where the record gives none. */
  status: string;
  summary: string;
  /** The names and paths in it that may stand for code. */
  mentions: string[];
}

const SUMMARY_CHARS = 300;
const MAX_MENTIONS = 200;
const STATUS = "status|state|상태|ステータス|状態|状況|状态|狀態";
const STATUS_HEADING = new RegExp(`^(?:\\d+\\.?\\s*)?(?:${STATUS})(?![\\p{L}\\p{N}])`, "iu");
const STATUS_FIELD = new RegExp(`^[:_*]*(?:${STATUS})[_*]*\\s*[:：|][_*]*\\s*(.+)`, "iu");
const STATUS_LABEL = new RegExp(`^[:_*]*(?:${STATUS})[_*:：]+$`, "iu");
const DECISION_HEADING =
  /^(?:\d+\.?\s*)?(?:(?:the )?decision(?! (?:driver|maker))|결정(?! ?(?:요인|동인|자))|決定(?!要因|者)|决定|决策(?!驱动|者)|結論|결론|结论)/i;
const CONTEXT_HEADING = /^(?:\d+\.?\s*)?(?:context|summary|배경|맥락|컨텍스트|背景|コンテキスト|文脈|上下文)/i;
const FIELD = /^[:_*]*(?:date|deciders?|authors?|tags?|날짜|일자|작성자|日付|日期|決定者)[_*]*\s*[:：|]/i;
const NUMBERING = /^(?:\[?ADR[-_ ]?\d+\]?\s*[-–—:：.]?|\d+\s*[.:：]\s|\d{3,}\s*[-–—]?\s)\s*/i;

/** Reads MADR, Nygard's and adr-tools' form, with headings in English, Korean, Japanese or Chinese. */
export function parseRecord(file: string, text: string): DecisionRecord {
  const { fields, body } = parseDocument(text);
  const blocks = blocksOf(asMarkdown(file, body.split("\n")));
  const heading = blocks.find(isHeading);
  const isTitle = heading && ![STATUS_HEADING, CONTEXT_HEADING].some((part) => isPart(heading, part));
  const fromName = path.posix
    .parse(file)
    .name.replace(/^(adr)?[-_\d]+/i, "")
    .replace(/[-_]+/g, " ");
  const title = plainText(fields.title?.[0] ?? (isTitle ? textOf(heading) : fromName)).replace(NUMBERING, "");

  const parts = blocks.filter(
    (block) => block !== heading || !isTitle || (block.level > 1 && DECISION_HEADING.test(textOf(block))),
  );
  const isProse = (block: Block) =>
    block.kind === "paragraph" && !FIELD.test(textOf(block)) && !STATUS_FIELD.test(textOf(block));
  const statusBlocks = under(parts, STATUS_HEADING);
  const [gist = []] = [
    under(parts, DECISION_HEADING),
    under(parts, CONTEXT_HEADING),
    blocks.filter((block) => isProse(block) && !statusBlocks.includes(block)).slice(0, 1),
  ].filter(({ length }) => length > 0);
  return {
    title: shortened(title, 200),
    status: statusOf(fields.status ?? statusTexts(parts)),
    summary: shortened(plainText(runOn(gist.slice(0, 6))), SUMMARY_CHARS),
    mentions: mentionsIn(
      body,
      ["source", "affects", "applies_to", "paths", "scope"].flatMap((key) => fields[key] ?? []),
    ),
  };
}

/** A record without a title opens with one of its parts. "Status page for customers" is a title all the same. */
function isPart(heading: Block, part: RegExp): boolean {
  return part.test(textOf(heading)) && (heading.level > 1 || textOf(heading).replace(part, "").trim() === "");
}

/** Blocks as one line, in which the items of a list stay apart. */
function runOn(blocks: readonly Block[]): string {
  const needsMark = (block: Block, next?: Block) => next && block.kind === "item" && !/[.,;:!?。]$/.test(textOf(block));
  return blocks.map((block, index) => textOf(block) + (needsMark(block, blocks[index + 1]) ? ";" : "")).join(" ");
}

/** The head of a table is none. */
function isHeading({ kind, level }: Block): boolean {
  return kind === "heading" && level < 7;
}

/** The text from the first such heading to the next heading that follows some text. */
function under(blocks: readonly Block[], heading: RegExp): Block[] {
  const start = blocks.findIndex((block) => isHeading(block) && heading.test(plainText(textOf(block))));
  const found: Block[] = [];
  for (const block of start < 0 ? [] : blocks.slice(start + 1)) {
    if (block.kind !== "heading") found.push(block);
    else if (found.length > 0 || block.level <= (blocks[start]?.level ?? 0)) break;
  }
  return found;
}

/** A status is a field on one line, or all that stands under its heading or its label. */
function statusTexts(blocks: readonly Block[]): string[] {
  const section = under(blocks, STATUS_HEADING).flatMap(({ lines }) => lines);
  const at = blocks.findIndex(({ lines }) => lines.some((line) => STATUS_FIELD.test(line) || STATUS_LABEL.test(line)));
  const { lines = [], kind } = blocks[at] ?? {};
  const field = lines.flatMap((line) => STATUS_FIELD.exec(line)?.[1] ?? []).filter((text) => /[^\s*_]/.test(text));
  // The head of a table of dates and statuses is no field.
  if (section.length > 0 && (field.length === 0 || kind === "heading")) return section;
  if (field.length > 0 || at < 0) return field.slice(0, 1);
  const rest = blocks.slice(at + 1);
  const end = rest.findIndex((block) => block.kind !== "item");
  return rest.slice(0, end < 0 ? undefined : Math.max(1, end)).map(textOf);
}

const CODE_SPAN = /`([^`\n]{2,200})`/g;
const LINK = /\]\((?!\w+:)([^)\s]{2,200})\)/g;
const WORD = /(?<![\w./@:-])[\w$][\w$./-]{2,200}/g;
const LOOKS_LIKE_CODE = /[a-z][A-Z]|[a-z]_[a-z]|^[A-Z\d]+_[A-Z]|\w\/\w|\w\.[A-Za-z]\w/;

function mentionsIn(body: string, declared: readonly string[]): string[] {
  const prose = body.replace(/^(```|~~~)[\s\S]*?^\1/gm, "").replaceAll("``", "`");
  const quoted = [...prose.matchAll(CODE_SPAN), ...prose.matchAll(LINK)].map(([, name = ""]) =>
    name.replace(/\(.*\)$/, ""),
  );
  const bare = (prose.match(WORD) ?? [])
    .map((word) => word.replace(/[.-]+$/, ""))
    .filter((word) => LOOKS_LIKE_CODE.test(word));
  return [...new Set([...declared, ...quoted, ...bare])].slice(0, MAX_MENTIONS);
}
