// Lines that no answer is the worse without.
import type { Asked } from "./spot.ts";

const RECORDING = /^\W*(?:[\w$]+(?:\.|->))*?(_?s?log(ger|ging)?|console|span|trac(er|ing))(\.|::|->)[\w.:]+!?\(/i;
const ABOUT_RECORDING = /\b(log(s|g\w+)?|spans?|trac(es|ing|er)|telemetry|metrics?|print\w*|warn\w*)\b/i;
/** The indentation says as much. */
const BRACKETS = /^[\s()[\]{};,]*(end\s*)?$/;
const ERROR_CHECK = /^\s*if err != nil \{$/;

/** For each line: whether it holds only brackets, only records what happens, or in a flow, only hands an error up. */
export function fillerIn({ text, shape }: Asked, lines: readonly string[]): boolean[] {
  const keepsRecording = ABOUT_RECORDING.test(text);
  const isFiller = lines.map((line) => BRACKETS.test(line));
  let open = 0;
  for (const [index, line] of lines.entries()) {
    if (open > 0 || (!keepsRecording && RECORDING.test(line))) {
      open = Math.max(0, open + line.split("(").length - line.split(")").length);
      isFiller[index] = true;
    }
    const handsUp =
      ERROR_CHECK.test(line) && /^\s*return\b/.test(lines[index + 1] ?? "") && lines[index + 2]?.trim() === "}";
    if (handsUp && shape !== "decision") isFiller.fill(true, index, index + 3);
  }
  return isFiller;
}
