// A feature flag is a key of the configuration, whichever service holds its value.
import { HOLE } from "../findings.ts";
import { defineFramework, type Rule } from "../framework.ts";
import { isClientCall, isOwn } from "../toolkit/clients.ts";
import { readSetting } from "../toolkit/settings.ts";
import type { Term } from "../toolkit/term.ts";

const CLIENTS = /feature|flag|unleash|flipper|launchdarkly|^ld|growthbook|statsig|posthog|flagsmith|waffle|toggle/i;
const TYPE = "([bB]ool(ean)?|[sS]tring|[nN]umber|[iI]nt(eger)?|[fF]loat(64)?|[dD]ouble|[oO]bject|JSON)";

/** Go's clients take a context first, and Python's Waffle a request. */
const readFlag: Rule<Term> = (call, found) => {
  const skipped = Number(/^(Context|ctx|Background|request)$/.test(call.args[0]?.name ?? ""));
  if (!isOwn(call)) readSetting(call, call.args[skipped], found, { thing: "config", fallback: HOLE });
};

const onClient: Rule<Term> = (call, found) => isClientCall(call, CLIENTS) && readFlag(call, found);

export const featureFlags = defineFramework({
  appliesTo: {},
  calls: {
    [`(${TYPE}_?)?[vV]ariation(Detail)?|use(${TYPE}Flag(Value|Details)|Flag|FeatureIsOn|FeatureFlagEnabled)|(flag|switch)_is_active`]:
      readFlag,
    "[iI]s_?([fF]eature_?)?[eE]nabled(Async)?|enabled\\?|isOn|[cC]heck_?[gG]ate|has_?[fF]eature|active|inactive":
      onClient,
  },
  annotations: { "FeatureGate|waffle_(flag|switch)": (annotation, _, found) => readFlag(annotation, found) },
});

/** Without the library, `getBooleanValue` may be anything's. */
export const openFeature = defineFramework({
  appliesTo: { imports: [/open[-_]?feature/i], dependencies: [/open[-_]?feature/i] },
  calls: {
    [`([gG]et_?|fetch_)?${TYPE}_?([vV]alue|[dD]etails|ValueDetails)(Async)?`]: (call, found) =>
      call.option("flag_key")
        ? found.reads("config", call.option("flag_key"), { fallback: HOLE })
        : call.parts.length > 1 && readFlag(call, found),
  },
});
