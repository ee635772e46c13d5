// Other people's text, shown as text.

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** The language that decides the fonts and the line breaking, where the script tells it. */
export function languageOf(text: string): "ko" | "ja" | undefined {
  if (/\p{Script=Hangul}/u.test(text)) return "ko";
  return /[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text) ? "ja" : undefined;
}

/** Sets what stands between backticks as code. */
export function WithCode({ text, adapt = String }: { text: string; adapt?(code: string): string }) {
  return text
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 === 0 ? piece : <code key={piece}>{adapt(piece)}</code>));
}

/** A path on one line. Its beginning gives way first, since the end says more. */
export function Place({ text }: { text: string }) {
  return (
    <span class="tail" title={text}>
      <bdi>{text}</bdi>
    </span>
  );
}

const INVISIBLE = /((?![\t\n]|\r\n)[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;

/** For text under review: a character that a model reads and a person would not see is spelt out. */
export function Revealed({ text }: { text: string }) {
  return text.split(INVISIBLE).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const point = piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    return (
      <span key={point} class="invisible" title="An invisible character">
        U+{point}
      </span>
    );
  });
}

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function Time({ iso }: { iso: string }) {
  const date = new Date(iso);
  const seconds = (Date.now() - date.getTime()) / 1000;
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? [];
  return (
    <time dateTime={iso} title={date.toLocaleString()}>
      {unit && size ? `${counted(Math.floor(seconds / size), unit)} ago` : "just now"}
    </time>
  );
}
