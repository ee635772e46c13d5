import { posix } from "node:path";
import { cellsOf, isNotebook } from "../notebook.ts";
import { maskPrivateKeys, maskSecrets } from "../secrets.ts";
import { secretColumns } from "./columns.ts";
import { secrecyOf } from "./judge.ts";
import { type FileKind, kindOf } from "./kinds.ts";
import { namedSecrets, type Place } from "./named.ts";
import { type Span, withMasks } from "./spans.ts";
import { encodedSecrets, envValues, kubernetesSecrets, passwordsByForm } from "./structures.ts";

const HAS_WORD_VALUES =
  /\.(sh|bash|zsh|json[c5l]?|tfstate|xml|config|dockerfile)$|(Docker|Container)file[^/]*$|\.\w*shrc$|Makefile$|\.mk$/i;
const FENCED_CONFIG = /^(```|~~~) ?(?:ya?ml|toml|ini|properties|(?:dot)?env|json|xml|dockerfile)\n([\s\S]*?)^\1/dgim;

/**
 * A file's text without its secrets, with every line on its line. Give it the whole file and choose lines afterwards:
 * a line of a key, or a value whose name stands above it, cannot be told by itself. Of a notebook, only its cells stay.
 */
export function maskFile(path: string, text: string): string {
  if (isNotebook(path)) return maskFile(`${path}.py`, cellsOf(text));
  const kind = kindOf(path);
  if (kind === "env") return withMasks(text, envValues(text));
  if (isOneSecret(path, text)) return withMasks(text, [{ start: 0, end: text.length, mask: "secret" }]);
  // Keys go first, since their header may be masked as a value. Other known forms go last: they may be part of one.
  const place = {
    text: maskPrivateKeys(text),
    kind,
    hasLineValues: kind === "config" && !HAS_WORD_VALUES.test(path) && !text.startsWith("#!"),
  };
  const spans = [
    secretsIn(place),
    encodedSecrets(place, (decoded) => maskAs("config", decoded) !== decoded),
    kind === "config" ? kubernetesSecrets(place) : [],
    kind === "prose" ? fencedSecrets(place.text) : [],
    /\.[ct]sv$/i.test(path) ? secretColumns(place.text) : [],
  ];
  return maskSecrets(withMasks(place.text, spans.flat()));
}

/** The same for words that are no file, such as a commit's message or a note. */
export function maskProse(text: string): string {
  return maskFile("text.md", text);
}

function secretsIn(place: Place): Span[] {
  return namedSecrets(place).concat(passwordsByForm(place));
}

function maskAs(kind: FileKind, text: string): string {
  return maskSecrets(withMasks(text, secretsIn({ text, kind, hasLineValues: true })));
}

/** A document may quote configuration. */
function fencedSecrets(text: string): Span[] {
  return [...text.matchAll(FENCED_CONFIG)].flatMap(({ 2: block = "", indices }) => {
    const [offset = 0] = indices?.[2] ?? [];
    const spans = secretsIn({ text: block, kind: "config", hasLineValues: true });
    return spans.map((span) => ({ ...span, start: offset + span.start, end: offset + span.end }));
  });
}

/** Such as `secrets/db_password.txt`: the file's name is the secret's. */
function isOneSecret(path: string, text: string): boolean {
  const { dir, name, ext } = posix.parse(path);
  if (!["", ".txt", ".secret", ".token"].includes(ext) || !/^\S+\s*$/.test(text)) return false;
  return secrecyOf(name + ext.replace(".txt", "")) !== undefined || /(^|\/)\.?secrets$/.test(dir);
}

/**
 * Has a parser read a masked text. A marker is no valid expression, so each is a plain name while it is parsed, and a
 * marker again in what was read.
 */
export async function parseMasked<Facts>(masked: string, parse: (text: string) => Promise<Facts>): Promise<Facts> {
  if (!masked.includes("[redacted:")) return parse(masked);
  const facts = await parse(masked.replace(/\[redacted:(\w+)\]/g, "__redacted_$1__"));
  return facts && JSON.parse(JSON.stringify(facts).replace(/__redacted_([a-z_]+?)__/g, "[redacted:$1]"));
}
