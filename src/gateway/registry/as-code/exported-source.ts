import { mapValues } from "../../../base/json-values.ts";
import { redacted } from "../../../base/secrets.ts";
import { namesSecret } from "../../upstreams/credentials.ts";
import { shownSource, withoutSecretsInside } from "../../upstreams/secrets.ts";
import { mapTexts, type Source, withVariablesAllowed } from "../../upstreams/source.ts";

const MASK = /\[redacted:\w+\]/g;
const ONLY_REFERENCES = /^(?:[A-Za-z]{1,12} )?(?:\$\{(?:\w+(?::-)?|keyring:[^}]+)\}[:;, ]*)+$/;
const SCHEME = /^(?:Bearer|Basic|Token) /i;
const LONG_RUN = /(?<![\w-]|\$\{)[\w-]{16,}/g;
const TURNS_OF_A_KEY = 3;

/** No person would choose a word that turns from letters to digits so often. */
const isRandom = (run: string) => (run.match(/[A-Za-z]\d/g)?.length ?? 0) >= TURNS_OF_A_KEY;

/** A source for a file that others read. Each credential that was typed in becomes a variable, to be set where it is applied. */
export function exportedSource(server: string, stored: Source): Source {
  const source = withVariablesAllowed(stored);
  const variable = (name: string) =>
    `\${${`${server}_${name}`.toUpperCase().replace(/\W/g, "_").replace(/^\d/, "_$&")}}`;
  const holdsSecret = (value: string) => {
    const { address = "" } = shownSource({ kind: source.kind, address: value });
    return address !== value || (!isPath(value) && withoutRandom(value) !== value);
  };
  const byName = (values: Record<string, string> | undefined) => {
    const safe = mapValues(values ?? {}, (value, name) => {
      if (value === "" || ONLY_REFERENCES.test(value)) return value;
      // As in `a=1; session=K` or `{"X-Key": "K"}`.
      const holdsOthers =
        [...value.matchAll(/([\w-]{1,64})"?\s*[:=]/g)].some(([, inner = ""]) => namesSecret(inner)) ||
        withoutSecretsInside(name, value) !== value;
      const isSecret = namesSecret(name) || /headers?$/i.test(name) || holdsOthers || holdsSecret(value);
      return isSecret ? (SCHEME.exec(value)?.[0] ?? "") + variable(name) : value;
    });
    return Object.keys(safe).length > 0 ? safe : undefined;
  };

  let unnamed = 0;
  const numbered = () => variable(`SECRET${++unnamed > 1 ? `_${unnamed}` : ""}`);
  const { headers, variables, command, ...rest } = source;
  const plain = shownSource({ ...rest, command: command && { ...command, env: undefined } });
  const hidden = mapTexts(plain, (text) => (isPath(text) ? text : withoutRandom(text)).replace(MASK, numbered));
  return {
    ...hidden,
    headers: byName(headers),
    variables: byName(variables),
    command: hidden.command && { ...hidden.command, env: byName(command?.env) },
    isolation: source.kind === "mcp" ? (source.isolation ?? "shared") : undefined,
  };
}

const isPath = (text: string) => /^(--?[\w-]+=)?([~.]*[\\/]|[A-Za-z]:[\\/])/.test(text);

/** A host's name is no secret, however odd. */
function withoutRandom(text: string): string {
  const [origin = ""] = /^\w+:\/\/[^/?]*|^[\w.-]+:\d+$/.exec(text) ?? [];
  return origin + text.slice(origin.length).replace(LONG_RUN, (run) => (isRandom(run) ? redacted("secret") : run));
}
