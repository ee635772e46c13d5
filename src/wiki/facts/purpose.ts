import path from "node:path";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import { blocksOf, plainText, shortened, textOf } from "../markdown.ts";
import { asMarkdown } from "../other-markups.ts";

const PURPOSE_CHARS = 400;
const README = /\/readme(\.(md|markdown|rst|txt|adoc))?$/i;
const FRONT_FILE = /^(__init__|index|mod|lib|doc|package-info|main)$/;
const NOT_PROSE = /^(\.\. |:|\[!|\[[^\]]*\]:|<|\||\{|@|image:)/;
const BOILERPLATE = /copyright|licen[sc]ed? (under|to)|spdx-|all rights reserved|eslint|@ts-|-\*-|^@module$/i;
const UNDERLINE = /(^|\s)([~=^*-])\2{3,}(?!\S)/g;
const DEFINITION = /^([^.,]{1,50}?) (?:is (?:an?|the)|provides) /;
const NEWS = /\b(?:announc\w+|now available|has been released|sponsored by|we(?:'re| are) hiring)\b/i;
const INSTRUCTION =
  /^(?:Please|Click|Press|Fork|Clone|Download|To (?:run|build|install|start)|See|From) |\bthe following\b(.*:)?$|^This (?:project )?was (?:created|generated|bootstrapped) |^Run .*:$/;
const PRACTICAL = /install|usage|getting started|quick ?start|build|licen[sc]e|setup|how to|contribut/i;
/** A definition further down is of a part, or an afterthought. */
const MAX_OPENINGS = 3;

export function readmeAmong(files: readonly IndexedFile[]): IndexedFile | undefined {
  return files.find((file) => README.test(file.path));
}

/** The comment at the top of a file, unless it is a licence or an order to a tool. */
export function statedPurpose(doc: string | null | undefined): string | undefined {
  const text = plainText((doc ?? "").replace(/^@module\s*/, "").replace(UNDERLINE, "$1"));
  return text === "" || BOILERPLATE.test(text) ? undefined : text;
}

/** What a folder says that it is for: in its README, or at the top of the file that stands for it. */
export function purposeOf(reading: Reading, folder: string, files: readonly IndexedFile[]): string | undefined {
  const readme = readmeAmong(files);
  const code = files.filter(({ language, source }) => language && source === "code");
  const stands = ({ path: file }: IndexedFile) => {
    const { name } = path.posix.parse(file);
    return code.length === 1 || FRONT_FILE.test(name) || name === path.posix.basename(folder);
  };
  const docs = code.filter(stands).map(({ doc }) => statedPurpose(doc));
  const purpose = [
    readme && openingOf(asMarkdown(readme.path, sourceLines(reading, readme)), path.posix.basename(folder)),
    ...docs,
  ].find((text) => text && !BOILERPLATE.test(text));
  return purpose && shortened(purpose, PURPOSE_CHARS);
}

/** The paragraph that says what the thing is, or else the first that is a sentence: past badges and news, before instructions. */
function openingOf(lines: readonly string[], name: string): string | undefined {
  const start = lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0;
  const opening = lines.slice(start, start + 80);
  const sentences: string[] = [];
  for (const [index, block] of blocksOf(opening).entries()) {
    const written = textOf(block);
    if (block.kind === "heading" && index > 0 && PRACTICAL.test(written)) break;
    const text = plainText(written);
    const isSentence = text.split(" ").length >= 3 || /[^\p{ASCII}]{6}/u.test(text);
    const isMostlyLinks = written.split("](").length > 2 && !/[.。]/.test(text);
    // A quote at the very top is a tagline, unless it holds more than one paragraph, as a notice does.
    const isInNotice = [block.first - 1, block.last + 1].some((line) => opening[line]?.startsWith(">"));
    const isAside =
      /^(\s{3}|\t|>)/.test(opening[block.first] ?? "") && (block.first > 4 || isInNotice || block.isIndentedCode);
    // A list right under the title says what it does. Further down, lists are of features and steps.
    const isRunning = block.kind === "paragraph" || (block.kind === "item" && index <= 1 && !written.startsWith("["));
    if (isRunning && isSentence && !isMostlyLinks && !isAside && !NOT_PROSE.test(text)) sentences.push(text);
  }
  const defines = (text: string) => DEFINITION.exec(text)?.[1]?.toLowerCase().includes(name.toLowerCase());
  return (
    sentences.slice(0, MAX_OPENINGS).find(defines) ??
    sentences.find((text) => !NEWS.test(text) && !INSTRUCTION.test(text))
  );
}
