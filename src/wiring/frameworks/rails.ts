// Links to Rails' routes by their helpers, Pundit's policies, and the methods that Rails and its libraries call.
import { pluralize, underscore } from "inflection";
import { Meaning, Op } from "../../languages/code.ts";
import type { Values } from "../../languages/linking/model.ts";
import { each, isClass, NOTHING } from "../../languages/linking/values.ts";
import { ancestorNames, findMember, namespaceNamed } from "../../languages/ruby/members.ts";
import { defineFramework } from "../framework.ts";
import { isOwn } from "../toolkit/clients.ts";
import type { CodeFile } from "../toolkit/code-file.ts";
import type { Found } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { methodNamed, methodOf, textOf } from "../toolkit/text.ts";
import { SCHEDULE } from "./naming/rails-jobs.ts";
import { modelsOf } from "./naming/rails-models.ts";

const HELPER = /^(\w+)_(?:path|url)$/;
const SUBMITS = /^(form_\w+|simple_form_for|button_to)$/;

/** By an ancestor of a class, the methods that are called for it, and how. */
const ENTRIES: [ancestor: RegExp, methods: RegExp, how: string][] = [
  [/^(ActiveJob\.Base|ApplicationJob|Sidekiq\.(Job|Worker))$/, /^perform$/, "background job"],
  [/^ActiveRecord\.Migration/, /^(change|up|down)$/, "migration"],
  [
    /^(ActiveRecord\.Base|ApplicationRecord)$/,
    /^(to_(param|partial_path|key)|as_json|serializable_hash|cache_key|readonly\?)$/,
    "Active Record",
  ],
  [/^ActiveModel\.(Each)?Validator$/, /^validate(_each)?$/, "validator"],
  [/^(ActionCable\.Channel\.Base|ApplicationCable\.Channel)$/, /./, "Action Cable"],
  [/^(ActionMailbox\.Base|ApplicationMailbox)$/, /^process$/, "Action Mailbox"],
  [/^(Thor|Rails\.Generators\.\w*Base)$/, /./, "command"],
];

function markEntries(file: CodeFile, found: Found): void {
  const { resolver } = file.context;
  const { definitions } = file.source.facts;
  const declared = new Map(file.declarations.map(({ symbol }) => [symbol.key, symbol]));
  for (const { key, parent, name, kind, exported, signature } of definitions) {
    const owner = declared.get(parent);
    if (kind !== "method" || !exported || !owner || !isClass(owner)) continue;
    if (/^def call\W+env\)?$/.test(signature)) found.entry(declared.get(key), "Rack");
    const ancestors = ancestorNames({ kind: "symbol", symbol: owner }, resolver);
    for (const [ancestor, methods, how] of ENTRIES)
      if (methods.test(name) && ancestors.some((one) => ancestor.test(one))) found.entry(declared.get(key), how);
  }
}

/** The call that an address is passed to says how it is requested. */
function methodUsedBy(user: Term | undefined): string | undefined {
  if (!user) return undefined;
  const written = user.option("method") ?? user.option("data")?.entry("turbo_method");
  const method = written ? methodOf(written) : methodNamed(user.name);
  return method ?? (SUBMITS.test(user.name) && !user.option("model") ? "POST" : undefined);
}

/** A form for a record creates it or changes it. Only a singular resource has one address for both. */
function methodsOfForm(helper: Term, name: string): string[] {
  if (name === pluralize(name)) return helper.file.path.includes("/edit.") ? ["PATCH"] : ["POST"];
  return helper.args.length > 0 ? ["PATCH"] : ["POST", "PATCH"];
}

function markLinks(file: CodeFile, found: Found): void {
  const { calls } = file;
  const users = new Map<number, Term>();
  for (const call of calls)
    for (const { id } of [...call.args, ...call.options.map(([, value]) => value)]) users.set(id, call);
  for (const call of calls) {
    const name = HELPER.exec(call.name)?.[1];
    if (!name || isOwn(call)) continue;
    const { receiver } = call;
    const isOnRecord = receiver?.values.some(
      (value) => value.kind === "instance" && modelsOf(value, call.resolver).length > 0,
    );
    if (isOnRecord || (receiver?.isCall && !/helpers$|^main_app$|^routes$|^view_context$/.test(receiver.name)))
      continue;
    const user = users.get(call.id);
    const method = methodUsedBy(user);
    const methods = !method && user?.option("model") ? methodsOfForm(call, name) : [method];
    for (const one of methods) found.at(call).link(name, one, methods.length > 1 || undefined);
  }
}

/** `link_to "Show", story` and `form_with model: @story` go by the record's class. */
function linkRecord(call: Term, found: Found): void {
  const { name, args, resolver, file } = call;
  const isForm = name.includes("form_");
  const record = isForm ? (call.option("model") ?? args[0]) : args.at(-1);
  const [value, rival] = call.frame || call.option("url") ? [] : (record?.values ?? []);
  const [model] = value?.kind === "instance" && !rival ? modelsOf(value, resolver) : [];
  if (!model) return;
  const singular = underscore(model.symbol.name);
  if (!isForm) {
    found.link(singular, methodUsedBy(call) ?? "GET");
    return;
  }
  // Whether the record is stored yet shows in the page that holds the form.
  const page = record?.isCall && record.name === "new" ? "new" : (/([^/.]+)[^/]*$/.exec(file.path)?.[1] ?? "");
  if (/^(new|_form)$/.test(page)) found.link(pluralize(singular), "POST");
  if (/^(edit|_form)$/.test(page)) found.link(singular, "PATCH");
}

function policiesOf(subject: Term): Values {
  const { resolver, file } = subject;
  const names = each(subject.values, (value) => modelsOf(value, resolver)).flatMap((model) =>
    "symbol" in model ? model.symbol.name : [],
  );
  return resolver.instances(each(names, (name) => resolver.member([namespaceNamed("", file)], `${name}Policy`, file)));
}

function callPolicy(subject: Term | undefined, question: string, found: Found): void {
  if (!subject) return;
  const { resolver } = subject;
  const methods = each(
    policiesOf(subject),
    (policy) => findMember(policy, question, Meaning.function, resolver) ?? NOTHING,
  );
  for (const method of methods) if (method.kind === "symbol") found.edge("calls", method.symbol, methods.length > 1);
}

export const rails = defineFramework({
  appliesTo: { family: "ruby" },
  calls: {
    "link_to|redirect_to|button_to|form_(with|for)|simple_form_for": linkRecord,
    authorize(call, found) {
      const [subject, question] = call.args;
      const action = call.file.facts.definitions.find(({ key }) => key === found.from)?.name;
      if (!call.frame) callPolicy(subject, question ? textOf(question) : `${action}?`, found);
    },
    "\\w+\\?": ({ receiver, name }, found) => {
      if (receiver?.expression[0] === Op.call && receiver.name === "policy") callPolicy(receiver.args[0], name, found);
    },
  },
  file(file, found) {
    markLinks(file, found);
    markEntries(file, found);
    for (const call of SCHEDULE.test(file.path) ? file.calls : []) found.entry(call.callee.symbol, "scheduled");
  },
});
