const MARK = /\s*«([^»]+)»/g;

/** Files start with "== path". Each «mark» becomes "path:line mark". */
export function parseMarked(fixture) {
  const [, ...parts] = fixture.split(/^== (.+)\n/m);
  const [files, marked] = [{}, []];
  for (let at = 0; at < parts.length; at += 2) {
    for (const [index, line] of parts[at + 1].split("\n").entries())
      for (const [, mark] of line.matchAll(MARK)) marked.push(`${parts[at]}:${index + 1} ${mark}`);
    files[parts[at]] = parts[at + 1].replaceAll(MARK, "");
  }
  return { files, marked: marked.sort() };
}
