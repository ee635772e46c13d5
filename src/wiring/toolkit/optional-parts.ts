const MOST_SPELLINGS = 8;

/** A path without and with each optional part, the shortest first. `part` matches an outermost one, and captures its inside. */
export function withOptionalParts(path: string, part: RegExp): string[] {
  const spellings = [path];
  const whole: string[] = [];
  for (let next = spellings.shift(); next !== undefined && whole.length < MOST_SPELLINGS; next = spellings.shift()) {
    if (part.test(next)) spellings.unshift(next.replace(part, ""), next.replace(part, "$1"));
    else whole.push(next);
  }
  return whole;
}
