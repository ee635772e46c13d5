import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { type Choice, matchPaths, NO_SUCH } from "../../graph/targets/resolve.ts";
import { settingAliases } from "./aliases.ts";
import { type Mention, type MentionQuery, mentionsOf } from "./mentions.ts";

/**
 * A target that names nothing in the graph may still be a column, a key, a string or a method that a library supplies.
 * Gives the lines that spell it, or else its last part, with the suggestions that are still worth making.
 */
export function unknownTarget(
  reading: Reading,
  target: string,
  choice: Choice,
  query: MentionQuery = {},
): { mentions: Mention[]; choice: Choice } {
  const { catalog, caveats } = reading;
  if (choice.kind === "candidates") return { mentions: [], choice };
  const [, place, written = ""] =
    /^(?:(.+)#)?[`"']?(?:(?:env|config|table|column|topic):)?(.+?)(?:\(\))?[`"']?$/s.exec(target) ?? [];
  const places = place ? matchPaths(reading, place).flatMap((match) => (typeof match === "string" ? match : [])) : [];
  const scope = query.scope ?? (places.length > 0 ? places : undefined);
  const last = /^[\w$]+(?:(?:\.|::|->)[\w$]+)*(?:\.|::|->)([\w$]+[?!]?)$/.exec(written)?.[1];
  // `parser.ts` is a file that is gone, and `Crates.deleteById` is mostly written on a variable.
  const isMember = last !== undefined && !/^[a-z]{1,4}$/.test(last);
  const owner = isMember
    ? written
        .slice(0, -last.length)
        .match(/[\w$]+/g)
        ?.at(-1)
    : undefined;
  const owners = owner === undefined ? [] : catalog.symbolsNamed(owner);
  const name = last && (owners.length > 0 || target.startsWith("column:")) ? last : written;
  const [repo, ...others] = new Set(owners.map(({ file }) => repoNameOf(file.path)));
  const setting = /(?:^|#)(env|config):/.exec(target)?.[1] as "env" | "config" | undefined;
  const aliases = setting && settingAliases(reading, setting, written);
  const mentions = mentionsOf(
    reading,
    { spellings: [name], aliases, repo: others.length > 0 ? undefined : repo },
    { ...query, scope },
  );
  if (mentions.length === 0) return { mentions, choice };
  for (const note of caveats.notes) if (note.startsWith(NO_SUCH)) caveats.notes.delete(note);
  caveats.note(`The index has no definition of "${written.slice(0, 80)}". These lines spell "${name.slice(0, 80)}".`);
  const namesakes = choice.targets.filter((other) => other.split(/[#.]/).at(-1) === name);
  return { mentions, choice: { ...choice, targets: namesakes } };
}
