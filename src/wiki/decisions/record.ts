import path from "node:path";
import { type Block, blocksOf, plainText, shortened, textOf } from "../markdown.ts";
import { parseDocument } from "../pages/front-matter.ts";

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
const DECISION_HEADING =
  /^(?:\d+\.?\s*)?(?:(?:the )?decision(?! (?:driver|maker))|결정(?! ?(?:요인|동인|자))|決定(?!要因|者)|决定|决策(?!驱动|者)|結論|결론|结论)/i;
const CONTEXT_HEADING = /^(?:\d+\.?\s*)?(?:context|summary|배경|맥락|컨텍스트|背景|コンテキスト|文脈|上下文)/i;
const FIELD = /^[:_*]*(?:date|deciders?|authors?|tags?|날짜|일자|작성자|日付|日期|決定者)[_*]*\s*[:：|]/i;
const NUMBERING = /^(?:\[?ADR[-_ ]?\d+\]?\s*[-–—:：.]?|\d+\s*[.:：]\s|\d{3,}\s*[-–—]?\s)\s*/i;

/** Outdated first: a superseded record often still says "accepted" above that. */
const STATUSES: readonly [string, RegExp][] = [
  ["superseded", /super[sc]eded|대체됨|대체되|置き?換え(?:済|られ)|置換|已取代|被.*取代|已替代/i],
  ["deprecated", /deprecated|폐기|사용 ?중단|非推奨|廃止|弃用|废弃/i],
  ["rejected", /rejected|거부|거절|기각|반려|却下|不採用|拒绝|否决/i],
  ["proposed", /proposed|제안|提案|提议|承認待ち|승인 ?대기/i],
  ["accepted", /(?<!not )accepted|승인|채택|수락|확정|承認|採用|採択|受理|接受|采纳|通过/i],
];

/** Reads MADR, Nygard's and adr-tools' form, with headings in English, Korean, Japanese or Chinese. */
export function parseRecord(file: string, text: string): DecisionRecord {
  const { fields, body } = parseDocument(text);
  const blocks = blocksOf(body.split("\n"));
  const heading = blocks.find(isHeading);
  const isTitle =
    heading && ![STATUS_HEADING, CONTEXT_HEADING].some((part) => heading.level > 1 && part.test(textOf(heading)));
  const fromName = path.posix
    .parse(file)
    .name.replace(/^(adr)?[-_\d]+/i, "")
    .replace(/[-_]+/g, " ");
  const title = plainText(fields.title?.[0] ?? (isTitle ? textOf(heading) : fromName)).replace(NUMBERING, "");

  const statusField = blocks.flatMap(({ lines }) => lines).flatMap((line) => STATUS_FIELD.exec(line)?.[1] ?? []);
  const statusTexts =
    fields.status ?? (statusField.length > 0 ? statusField.slice(0, 1) : under(blocks, STATUS_HEADING).map(textOf));
  const isProse = (block: Block) =>
    block.kind === "paragraph" && !FIELD.test(textOf(block)) && !STATUS_FIELD.test(textOf(block));
  const statusBlocks = under(blocks, STATUS_HEADING);
  const [gist = []] = [
    under(
      blocks.filter((block) => block !== heading || block.level > 1),
      DECISION_HEADING,
    ),
    under(blocks, CONTEXT_HEADING),
    blocks.filter((block) => isProse(block) && !statusBlocks.includes(block)).slice(0, 1),
  ].filter(({ length }) => length > 0);
  return {
    title: shortened(title, 200),
    status: statusOf(statusTexts.map(plainText)),
    summary: shortened(plainText(runOn(gist.slice(0, 6))), SUMMARY_CHARS),
    mentions: mentionsIn(
      body,
      ["source", "affects", "applies_to", "paths", "scope"].flatMap((key) => fields[key] ?? []),
    ),
  };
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

function statusOf(texts: readonly string[]): string {
  const text = texts.filter((line) => !/^(supersedes|supercedes|amends|amended|clarifie)/i.test(line)).join(" ");
  const beforeLinks = text.split(/\bsuper[sc]edes\b/i, 1)[0] ?? "";
  return (
    STATUSES.find(([, pattern]) => pattern.test(beforeLinks))?.[0] ?? (shortened(text, 40).toLowerCase() || "unknown")
  );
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
