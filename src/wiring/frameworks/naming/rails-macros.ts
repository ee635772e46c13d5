// The methods that Rails' callbacks and validations name, and those that delegation and class attributes define.
import { camelize } from "inflection";
import { Meaning } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { assignedTo } from "../../../languages/ruby/names.ts";
import { nameOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { type Macro, macrosOf } from "../../toolkit/ruby-macros.ts";

const CALLBACK = /^((prepend|append)_)?(before|after|around)_\w+$|^(validate|layout)$/;
/** These name methods without running them there. */
const NAMES_METHODS = /^(skip_\w+_action|helper_method|validates(_\w+_of)?|private_class_method)$/;
const OTHER_WITH_CONDITIONS = /^(validates_with|rescue_from|rate_limit|caches_page|with_options|protect_from_forgery)$/;
const CLASS_ATTRIBUTE = /^(class_attribute|(thread_)?[cm]attr_(accessor|reader)|attribute)$/;
const DELEGATION = /^(delegate|def_delegators?)$/;
const ALL = new RegExp(
  [CALLBACK, NAMES_METHODS, OTHER_WITH_CONDITIONS, CLASS_ATTRIBUTE, DELEGATION].map(({ source }) => source).join("|"),
);
const BUILT_IN_VALIDATION =
  /^(presence|absence|length|format|uniqueness|numericality|[ei][nx]clusion|if|unless|on|allow_\w+)$/;

function callbacks(builder: Builder, macro: Macro): void {
  const { instance, call } = macro;
  const called = [...(CALLBACK.test(call.name) ? macro.names() : []), ...macro.names("if"), ...macro.names("unless")];
  if (call.name === "rescue_from") called.push(...macro.names("with"));
  for (const name of called) macro.calls(instance, name);
  const named = [
    ...(NAMES_METHODS.test(call.name) ? macro.names() : []),
    ...macro.names("only"),
    ...macro.names("except"),
  ];
  const owner = call.name === "private_class_method" ? macro.type : instance;
  for (const name of named) macro.references(builder.member(owner, name, Meaning.function), name);
  if (call.name === "validates_with") macro.calls(builder.instance(call.args[0] ?? 0), "validate");
  for (const option of call.name === "validates" ? macro.options.keys() : []) {
    if (BUILT_IN_VALIDATION.test(option) || !/^\w+$/.test(option)) continue;
    const validator = builder.instance(macro.constant(`${camelize(option)}Validator`));
    macro.references(builder.member(validator, "validate_each", Meaning.function), option);
  }
}

/** `delegate :name, to: :user, prefix: true`, or Forwardable's `def_delegators :@user, :name`. */
function delegation(builder: Builder, macro: Macro): void {
  const [to, ...names] = [...macro.names("to"), ...macro.names()];
  const written = macro.options.get("to");
  if (!to && !written) return;
  let target = written ?? 0;
  if (to?.startsWith("@")) target = builder.member(macro.instance, to, Meaning.value);
  else if (to === "class") target = macro.type;
  else if (to && (!written || macro.names("to").length > 0)) target = macro.calls(macro.instance, to);
  else if (to) names.unshift(to);
  const prefix = macro.isSet("prefix") ? [to] : macro.names("prefix");
  const [, alias] = macro.call.name === "def_delegator" ? names : [];
  for (const name of alias ? names.slice(0, 1) : names) {
    const ownName = alias ?? [...prefix, name].join("_");
    // Inside `class << self` it is the class that delegates.
    const symbol = macro.define(
      ownName,
      [`#${ownName}`, `.${ownName}`].filter((one) => !macro.hasBinding(one)),
      name,
    );
    symbol.code.value = macro.calls(target, name, symbol.index);
  }
}

function classAttributes(builder: Builder, macro: Macro): void {
  // A model's `attribute` describes a column.
  const isCurrent = nameOf(builder, macro.type) === "Current";
  for (const name of macro.call.name !== "attribute" || isCurrent ? macro.names() : []) {
    const bindings = ["#", "."].flatMap((side) => ["", "=", "?"].map((end) => side + name + end));
    const symbol = macro.define(
      name,
      bindings.filter((one) => !macro.hasBinding(one)),
    );
    symbol.code.value = assignedTo(builder, symbol);
  }
}

export const railsMacros: NamingUnit = {
  marks: {
    ruby(builder, _, text) {
      for (const macro of macrosOf(builder, text, ALL)) {
        if (DELEGATION.test(macro.call.name)) delegation(builder, macro);
        else if (CLASS_ATTRIBUTE.test(macro.call.name)) classAttributes(builder, macro);
        else callbacks(builder, macro);
      }
    },
  },
};
