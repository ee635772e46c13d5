// Settings whose schema lists the variables: pydantic's, and in scripts envalid, t3-env, Zod and Joi.
import { Meaning } from "../../languages/code.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { matchesInCode } from "../toolkit/matches.ts";
import { isVariableName } from "../toolkit/placeholders.ts";
import { textOf } from "../toolkit/text.ts";

function prefixOf(settings: Declaration): string {
  const { context, symbol } = settings;
  const [inner] = context.resolver.ownMember({ kind: "instance", symbol }, "Config", Meaning.any) ?? [];
  const old =
    inner?.kind === "symbol" ? new Declaration(context, inner.symbol).fields.get("env_prefix")?.value : undefined;
  const model = settings.fields.get("model_config")?.value.origin();
  const prefix = model?.option("env_prefix") ?? model?.entry("env_prefix") ?? old;
  return prefix ? textOf(prefix) : "";
}

/** The variable that a field of a settings class reads. */
function readField(field: Declaration, settings: Declaration, found: Found): void {
  const { symbol, name, value } = field;
  if (name === "model_config" || name.startsWith("_") || symbol.kind !== "field") return;
  const made = value.origin();
  const isField = made.isCall && made.name === "Field";
  const alias = isField ? made.option("validation_alias", "alias", "env") : undefined;
  const spelled = textOf(isField ? (made.option("default") ?? made.args[0]) : made);
  const { signature = "" } =
    (found.isLinking(symbol.file) && symbol.file.facts.definitions.find(({ key }) => key === symbol.key)) || {};
  const hasDefault = spelled !== HOLE || /=(?! *Field\((\.\.\.|(?!default)\w+=))/.test(signature);
  for (const one of alias?.isCall ? alias.args : [alias ?? prefixOf(settings) + name])
    found.reads("env", textOf(one).toUpperCase(), { handler: field, fallback: hasDefault ? spelled : undefined });
}

export const pydanticSettings = defineFramework({
  appliesTo: { family: "python" },
  classes: {
    BaseSettings(settings, found) {
      for (const field of settings.fields.values())
        if (field.symbol.file === settings.symbol.file) readField(field, settings, found.at(field));
    },
  },
  members: {
    // So that a topic's name is followed to its variable.
    "_?([sS]ettings|[cC]onfig|get_settings)"({ symbol, context, file }, found) {
      const field = symbol && !found.isLinking(file) ? new Declaration(context, symbol) : undefined;
      if (field?.owner?.baseNames.includes("BaseSettings")) readField(field, field.owner, found);
    },
  },
});

const CHECKS_VARIABLES = /\b(cleanEnv|createEnv)\(|\.((safeP|p)arse|validate)\(\s*process\.env\b|\bvalidationSchema\b/;
/** A key of the schema, with its validator up to the next key. */
const CHECKED = /\b([A-Z][A-Z\d_]+): *[\w.]+(?:\s*\.\w+)*\((?:(?!\b[A-Z][A-Z\d_]+: )[^;]){0,300}/g;
const checkedKey = (name: string) => `checked variable ${name}`;

export const scriptSettings = defineFramework({
  appliesTo: { family: "typescript" },
  source({ text }, found) {
    if (!/[eE]nv|ConfigModule/.test(text) || !CHECKS_VARIABLES.test(text)) return;
    for (const [[validator, name = ""], here] of matchesInCode(text, CHECKED, found)) {
      const isRequired = !/default|optional|Joi\./i.test(validator) || validator.includes("required(");
      here.reads("env", name, { fallback: isRequired ? undefined : HOLE });
      found.add({ kind: "offer", key: checkedKey(name), value: "" });
    }
  },
  members: {
    // The schema's result. `env.A` is a read in any case.
    "\\w*(Env|[eE]nvironment|[cC]onfig(uration)?|[sS]ettings)"({ key, context, file }, found) {
      const name = textOf(key);
      const schemas = isVariableName(name) ? context.offers.under(checkedKey(name)) : [];
      if (schemas.some(({ path }) => repositoryOf(path) === repositoryOf(file.path)))
        found.reads("env", name, { fallback: HOLE });
    },
  },
});
