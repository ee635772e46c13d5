import { isTest } from "../file-roles.ts";

/**
 * How a file holds its values, which decides what counts as a secret in it.
 * - `env`: every value is one.
 * - `config`: any value of a secret's name is one, with or without quotes.
 * - `settings`: configuration that is written as code, so the same holds of quoted values.
 * - `code`: a quoted value of a secret's name is one, unless it reads as a name or a stand-in.
 * - `prose`: only what looks made up by a machine, since `Password: Passwort` is a label.
 * - `test`: the same, since a test types weak passwords to see what happens.
 */
export type FileKind = "env" | "config" | "settings" | "code" | "prose" | "test";

const ENV =
  /(^|\/)(\.(flask)?env([._-][^/]+)?|[^/]+\.env(\.(local|prod\w*|dev\w*|stag\w+))?|\.envrc|\.dev\.vars(\.[^/]+)?)$/i;
/** Written to be shared, and the place where a project explains its variables. */
const ENV_TEMPLATE = /(^|[/._-])(example|sample|template|dist)([._-][^/]*)?$/i;
const TRANSLATION =
  /(^|\/)(i18n|l10n|locales?|langs?|languages|translations?|messages)\/.*\.(json5?|ya?ml|properties|php|ini|toml|xml)$|(^|\/)(messages[^/]*\.properties|strings\.xml|[a-z]{2}[_-][A-Z]{2}\.\w+|en\.(json|ya?ml))$/;
const DOCUMENT = /\.(mdx?|markdown|rst|adoc|asciidoc|org|tex|html?|pot?|resx|xliff?|strings|arb|svg|lock)$/i;
const CONFIG =
  /\.(json[c5l]?|ya?ml|toml|ini|cfg|cnf|conf|config|properties|xml|plist|[a-z]{2}proj|pubxml|tfstate|tfvars|xcconfig|sh|bash|zsh|bat|cmd|mk|service|dockerfile|http|txt)(\.(example|sample|template|dist|backup|bak|orig|j2|tpl|tmpl|erb|in))?$|(^|\/)(\.?[\w-]+|(Docker|Container)file\.[^/]+|[^/]*\benv\b[^/]*\.(example|sample|template|dist))$/i;
const SETTINGS =
  /(^|\/)((config|conf|environments)\/([^/]+\/)?[^/]+|settings\/[^/]+\.py)$|(^|[/._-])(settings|config|conf|secrets?|credentials|environment)\d*([._-][^/]*)?\.\w+$|\.(tf|hcl|gradle|ps1|bicep|nix)$|(^|\/)(Jenkins|Vagrant|Rake|Fast)file$/i;

/** A file of variables for one machine. Its names may be shown, and never its values. */
export function isEnvFile(path: string): boolean {
  return ENV.test(path) && !ENV_TEMPLATE.test(path) && !/\.([cm]?[jt]s|py|rb|php|md)$/.test(path);
}

/** `path` starts with the repository's name. */
export function kindOf(path: string): FileKind {
  if (isEnvFile(path)) return "env";
  if (DOCUMENT.test(path) || TRANSLATION.test(path)) return "prose";
  if (CONFIG.test(path) && !/(Jenkins|Vagrant|Rake|Fast)file$/.test(path)) return "config";
  if (isTest(path.slice(path.indexOf("/") + 1))) return "test";
  return SETTINGS.test(path) ? "settings" : "code";
}
