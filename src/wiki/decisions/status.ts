import { plainText, shortened } from "../markdown.ts";

// A status is often a small history. It is read clause by clause, and a clause counts only if it is of the record
// itself: "Accepted; option B was rejected" has one. Where those that count disagree and nothing orders them, the
// status is unknown.

/** What may follow an English status in its clause: "superseded by 7", but not "rejected options". */
const GOES_ON = String.raw`(?=$|\s*[^\p{L}\s?]|\s(?:by|on|in|as|at|with|for|since|after|and|per|because|due|via|adr)\b)`;
/** Endings that leave a Korean, Japanese or Chinese word's meaning as it is, unlike 되지 않음 or 前. */
const ENDS = String.raw`(?: ?(?:됨|함|완료|중|되었음|되었다|되었습니다|済み?|中|され(?:た|ました)|られ(?:た|ました)|了))?(?=$|\s*[^\p{L}\s])`;
const status = (english: string, others: string) =>
  new RegExp(`^(?:(?:${english})${GOES_ON}|(?:${others})${ENDS})`, "iu");

const STATUSES: readonly [string, RegExp][] = [
  [
    "superseded",
    status("super[sc]eded|replaced(?= by)", ".{0,40}(?:대체|置き?換え|置換)|已?被.{0,40}(?:取代|替代)|已(?:取代|替代)"),
  ],
  ["deprecated", status("deprecated", "폐기|사용 ?중단|非推奨|廃止|已?(?:弃用|废弃)")],
  ["rejected", status("rejected", "거부|거절|기각|반려|却下|不採用|已?(?:拒绝|否决)")],
  [
    "proposed",
    status("proposed|not yet accepted|not accepted yet", "제안|已?(?:提案|提议)|承認待ち|승인 ?대기|미승인|未承認"),
  ],
  ["accepted", status("accepted", "승인|채택|수락|확정|承認|採用|採択|受理|已?(?:接受|采纳|通过)")],
];
const ENDS_ITS_LIFE = new Set(["superseded", "deprecated"]);
const SPEAKS_OF_A_STATUS = /accept|reject|propos|super[sc]ed|deprecat|승인|채택|수락|承認|採用|採択|接受|采纳|通过/i;

const STRUCK = /~~.*?~~|<(s|del|strike)>.*?<\/\1>|\[\.?line-through\]#.*?#|:(?:del|strike):`.*?`/gi;
const TICKED = /^(?:\[[xX*✓✔]\]|[☑☒])\s*/;
const UNTICKED = /^(?:\[ ?\]|☐)/;
const ABOUT_ANOTHER = /^\W*(?:super[sc]edes|replaces|amends|amended|clarifie)/i;
const LEAD_IN = /^(?:[^\p{L}]|(?:this (?:decision|record|adr) )?(?:is|was|has been) |(?:now|later|then|but|and) )+/iu;
const ARROW = /→|⇒|-+>|=>/;
const CLAUSE_END = new RegExp(String.raw`[;,(|/；，、。（]|\.(?= |$)| [-–—] | or |${ARROW.source}`);
const DATE =
  /(\d{4})[-./년年] ?(\d\d?)[-./월月] ?(\d\d?)[일日]?|\d\d? [A-Z][a-z]{2,8},? \d{4}|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}/g;
const DATE_MARK = /⟦(\d+)⟧/g;

interface Step {
  status: string;
  time?: number;
}

/** One of the usual statuses, the record's own short word, or "unknown". Each text is a line, an item or a row. */
export function statusOf(written: readonly string[]): string {
  const all = written.map((text) => text.replace(STRUCK, "").trim());
  const ticked = all.filter((text) => TICKED.test(text)).map((text) => text.replace(TICKED, ""));
  const texts = (ticked.length > 0 ? ticked : all.filter((text) => !UNTICKED.test(text)))
    .map(plainText)
    .filter((text) => text !== "" && !ABOUT_ANOTHER.test(text));
  const steps = texts.flatMap(stepsIn);
  if (steps.length > 0) return lastOf(steps, texts) ?? "unknown";
  const [own = ""] = texts;
  return own === "" || SPEAKS_OF_A_STATUS.test(own) ? "unknown" : shortened(own, 40).toLowerCase();
}

function stepsIn(text: string): Step[] {
  const dated = text.replace(DATE, (date, year, month, day) => {
    const time = year ? Date.UTC(Number(year), Number(month) - 1, Number(day)) : Date.parse(date);
    return time > 0 && !SPEAKS_OF_A_STATUS.test(date) ? `⟦${time}⟧` : date;
  });
  const times = [...dated.matchAll(DATE_MARK)].map(([, time]) => Number(time));
  const found = dated.split(CLAUSE_END).flatMap((clause) => {
    const start = clause.trim().replace(LEAD_IN, "");
    return STATUSES.find(([, pattern]) => pattern.test(start))?.[0] ?? [];
  });
  return found.map((name, index) => ({ status: name, time: times.length === found.length ? times[index] : undefined }));
}

function lastOf(steps: readonly Step[], texts: readonly string[]): string | undefined {
  const names = [...new Set(steps.map((step) => step.status))];
  if (names.length === 1) return names[0];
  if (steps.every(({ time }) => time !== undefined)) {
    const latest = Math.max(...steps.map(({ time = 0 }) => time));
    const last = steps.filter(({ time }) => time === latest);
    if (last.length === 1) return last[0]?.status;
  }
  if (texts.some((text) => ARROW.test(text))) return steps.at(-1)?.status;
  // A superseded record often still says "accepted" above that. A template lists them all, with bars between.
  const isChoice = names.includes("rejected") || texts.some((text) => /\p{L} ?[|/] ?\p{L}| or /u.test(text));
  const ends = names.filter((name) => ENDS_ITS_LIFE.has(name));
  return !isChoice && ends.length === 1 ? ends[0] : undefined;
}
