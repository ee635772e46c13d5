/** Something that looks like a file's path, in a file that starts programs. */
export interface WrittenPath {
  line: number;
  /** Without a leading "./", "../" or variable. */
  written: string;
}

const STARTS_PROGRAMS =
  /\.(sh|bash|zsh|ps1|bat|cmd|ya?ml|toml|ini|cfg|mk|cmake|tf|service|cron|gradle|dockerfile)$|\/(package\.json|CMakeLists\.txt|[^/.]+|Dockerfile\.[^/]+)$/i;
const WORD = /[\p{L}\p{N}_.${}/-]+/gu;
const LIKE_A_PATH = /\/[\p{L}\p{N}_-]+$|[\p{L}\p{N}_]\.[a-z]{1,5}$/u;
const MAX_PATHS = 500;
const MAX_PATH_CHARS = 200;

export function writtenPathsIn(file: string, text: string): WrittenPath[] {
  if (!STARTS_PROGRAMS.test(file) || /lock\.\w+$/.test(file)) return [];
  const writtenPaths: WrittenPath[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    for (const word of line.match(WORD) ?? []) {
      if (word.length > MAX_PATH_CHARS || word.startsWith("//") || !LIKE_A_PATH.test(word)) continue;
      writtenPaths.push({ line: index + 1, written: word.replace(/^.*[${}][^/]*\//, "").replace(/^(\.{0,2}\/)+/, "") });
      if (writtenPaths.length === MAX_PATHS) return writtenPaths;
    }
  }
  return writtenPaths;
}
