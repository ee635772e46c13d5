// Pydantic's settings: each field reads the variable of its name, and stands for it.
import { Meaning } from "../../languages/code.ts";
import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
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
