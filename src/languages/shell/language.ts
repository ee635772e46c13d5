import { posix } from "node:path";
import type { Language } from "../language.ts";
import { closest } from "../linking/conventions.ts";
import { folderOf, repositoryOf } from "../linking/project.ts";

const COMMANDS = `: . [ alias apt apt-get awk basename bash break cat cd chmod chown command continue cp curl cut date
  declare diff dirname docker echo env eval exec exit export false find getopts git grep head hash kill let ln local ls
  make mapfile mkdir mktemp mv node npm popd printf pushd pwd python python3 read readlink readonly return rm sed seq
  set sh shift shopt sleep sort source stat sudo tail tar tee test touch tr trap true type umask uname uniq unset wait wc
  wget which xargs`;

const listing = (path: string, name = path) => `${repositoryOf(path)} script ${posix.basename(name)}`;

export const shell: Language = {
  name: "shell",
  extensions: [".sh", ".bash", ".zsh", ".ksh"],
  reader: async () => (await import("./reader.ts")).readShell,
  isRendered: true,
  builtins: new Set(COMMANDS.split(/\s+/)),
  listings: (path) => [listing(path)],
  // Which folder a script runs in is known only then, so a path counts from the script's own, or else by its end.
  resolveModule(written, file, { project }) {
    const namesakes = project.listed(listing(file.path, written)).filter((path) => path !== file.path);
    const beside = posix.join(folderOf(file.path), written);
    const ending = `/${written.replace(/^(\.*\/)+/, "")}`;
    // An installed copy lies elsewhere, and keeps only its name.
    const fitting = namesakes.filter((path) => written.startsWith("/") || path.endsWith(ending));
    const paths = namesakes.includes(beside) ? [beside] : fitting;
    const [path, rival] = closest(paths, file.path, String);
    return path && !rival ? [{ kind: "module", path, language: file.language }] : [];
  },
};
