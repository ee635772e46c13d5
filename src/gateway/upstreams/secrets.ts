import { asLoregateError, type LoregateError } from "../../base/errors.ts";
import { mapValues } from "../../base/json-values.ts";
import { scrubberOf } from "../../base/scrub.ts";
import { maskSecrets, redacted } from "../../base/secrets.ts";
import { asPattern } from "../../base/words.ts";
import { isShellLine, namesSecret, secretsInside } from "./credentials.ts";
import { mapTexts, type Source, withKnownVariables } from "./source.ts";

const ONLY_A_VARIABLE = /^(?:[A-Za-z]{1,12} )?\$?\$\{(?:\w+|keyring:[^}]+)\}$/;
const URL_SECRET = /([?&][^\s=&#?]*=|:\/\/(?:[^\s/:@]*:)?(?=[^\s/@]*@))((?<==)[^\s&#]+|[^\s/@]+)/g;
/** As in `--key=K`, `KEY=K` or `X-Key: K`. */
const NAME_BEFORE_VALUE = /^[\w.-]+[=:]/;
const hide = (value: string) => (ONLY_A_VARIABLE.test(value) ? value : redacted("secret"));
const hidesValue = (name: string) => namesSecret(name) || /headers?$/i.test(name);

/** A source as listings show it: variables keep their names, and values that were typed in are hidden. */
export function shownSource(source: Source): Source {
  const { headers, command, variables } = source;
  const hideArgument = (arg: string, index: number) => {
    const before = command?.args[index - 1] ?? "";
    if (/^-[^=]+$/.test(before) && hidesValue(before) && !arg.startsWith("-")) return hide(arg);
    if (isShellLine(before, arg)) return withoutSecretsInside(before, arg);
    const [lead] = NAME_BEFORE_VALUE.exec(arg) ?? [];
    return lead && lead !== arg && hidesValue(lead.slice(0, -1))
      ? lead + hide(arg.slice(lead.length))
      : withoutSecretsInside(before, arg);
  };
  const inUrls = mapTexts(source, (text) => text.replace(URL_SECRET, (_, lead, value) => lead + hide(value)));
  const hidden = {
    ...inUrls,
    ...(headers && { headers: mapValues(headers, (value) => hide(value)) }),
    ...(inUrls.variables && {
      variables: mapValues(inUrls.variables, (value, name) => (namesSecret(name) ? hide(value) : value)),
    }),
    ...(variables && inUrls.address && { address: withoutSecretVariables(inUrls.address, source) }),
    ...(inUrls.command && {
      command: {
        ...inUrls.command,
        args: inUrls.command.args.map(hideArgument),
        ...(command?.env && { env: mapValues(command.env, (value) => hide(value)) }),
      },
    }),
  };
  return mapTexts(hidden, maskSecrets);
}

/** Only where they stand as values, so that a short one takes no other text with it. */
export function withoutSecretsInside(name: string, text: string): string {
  const typed = secretsInside(name, text).filter((secret) => !/\$\{|\[redacted:/.test(secret));
  const spellings = typed.flatMap((secret) => [JSON.stringify(secret).slice(1, -1), secret]).map(asPattern);
  if (spellings.length === 0) return text;
  return text.replace(
    new RegExp(String.raw`(?<=[=:/"'\s])(?:${spellings.join("|")})(?![\w-])`, "g"),
    redacted("secret"),
  );
}

/** The addresses that a description gives, for itself or for one operation, have their variables filled in. */
export function withoutSecretVariables(text: string, source: Source): string {
  const variables = Object.entries(withKnownVariables(source).variables ?? {});
  return scrubberOf(variables.flatMap(([name, value]) => (namesSecret(name) ? value : [])))(text);
}

/** Whatever was thrown, without credentials. Its cause goes too, since debugging output would print it. */
export function scrubbedError(thrown: unknown, scrub: (text: string) => string): LoregateError {
  const error = asLoregateError(thrown);
  const stack = error.cause instanceof Error && error.code === "internal" ? error.cause.stack : error.stack;
  const reason = "reason" in error && typeof error.reason === "string" && { reason: scrub(error.reason) };
  const file = "file" in error && typeof error.file === "string" && { file: scrub(error.file) };
  const texts = { message: scrub(error.message), hint: scrub(error.hint), stack: scrub(stack ?? "") };
  return Object.assign(error, texts, reason, file, { cause: undefined });
}
