import { LoregateError, messageOf } from "../../../base/errors.ts";
import { type MaskRule, redacted } from "../../../base/secrets.ts";
import type { Policy, Redaction } from "../../../base/settings/policy.ts";
import { own } from "../policy.ts";
import { Masker } from "./masker.ts";

export interface Maskers {
  /** None where masking is switched off. */
  results: Masker | undefined;
  /** The log outlives the call and has other readers, so `keep` and `redact: false` do not apply to it. */
  audit: Masker;
}

const NO_RULE: Redaction = {};
const known = new WeakMap<Policy, Map<Redaction, Promise<Maskers>>>();

/** A server's fields and patterns add to the default ones; its `keep` and its switch replace them. */
export function maskersFor(policy: Policy, server: string): Promise<Maskers> {
  const rule = own(policy.servers, server)?.redact ?? NO_RULE;
  const byRule = known.get(policy) ?? new Map<Redaction, Promise<Maskers>>();
  const maskers = byRule.get(rule) ?? build(policy.default.redact ?? NO_RULE, rule);
  known.set(policy, byRule.set(rule, maskers));
  return maskers;
}

async function build(common: Redaction, server: Redaction): Promise<Maskers> {
  const fields = [...(common.fields ?? []), ...(server.fields ?? [])];
  const rules = await Promise.all(Object.entries({ ...common.patterns, ...server.patterns }).map(patternRule));
  const isEnabled = server.enabled ?? common.enabled ?? true;
  return {
    results: isEnabled ? new Masker({ fields, rules, keep: server.keep ?? common.keep }) : undefined,
    audit: new Masker({ fields, rules }),
  };
}

/** RE2 takes linear time whatever the pattern, where the built-in engine can be made to backtrack for hours. */
async function patternRule([kind, pattern]: [string, string]): Promise<MaskRule> {
  const { RE2JS } = await import("re2js");
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    const mask: MaskRule["mask"] = (text, hide = redacted) => {
      if (!compiled.test(text)) return text;
      let masked = "";
      let done = 0;
      for (const found = compiled.matcher(text); found.find(); done = found.end()) {
        masked += text.slice(done, found.start()) + hide(kind, text.slice(found.start(), found.end()));
      }
      return masked + text.slice(done);
    };
    return { kind, mask };
  } catch (cause) {
    const message = `The masking pattern "${kind}" is not one that RE2 takes: ${messageOf(cause)}`;
    throw new LoregateError("invalid_settings", message, "Correct it in loregate.yaml. Nothing was sent.", { cause });
  }
}
