import type { Progress } from "../base/progress.ts";

const WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

/** Progress on standard error: a bar on a terminal, and otherwise a line every few seconds. */
export function progressBar(): { report: Progress; end: () => void } {
  const { isTTY, columns } = process.stderr;
  let current = { step: "", startedAt: 0, startedFrom: 0 };
  let drawnAt = performance.now();

  const report: Progress = (step, done, total) => {
    const now = performance.now();
    if (step !== current.step) current = { step, startedAt: now, startedFrom: done };
    if (now - drawnAt < (isTTY ? 80 : 3000)) return;
    drawnAt = now;
    const filled = total > 0 ? Math.min(WIDTH, Math.round((WIDTH * done) / total)) : 0;
    const bar = isTTY ? `${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ` : "";
    const secondsLeft = ((now - current.startedAt) * (total - done)) / (done - current.startedFrom) / 1000;
    const left = Number.isFinite(secondsLeft) && secondsLeft >= 2 ? `, ${duration(secondsLeft)} left` : "";
    const line = total > 0 ? `${bar}${step} ${done}/${total}${left}` : `${step}…`;
    process.stderr.write(isTTY ? CLEAR_LINE + line.slice(0, columns - 1) : `${line}\n`);
  };
  return { report, end: () => isTTY && process.stderr.write(CLEAR_LINE) };
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
