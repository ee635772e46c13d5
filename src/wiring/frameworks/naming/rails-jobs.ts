// Jobs and mailers are called on their class, and run on an instance: Active Job, Sidekiq and Action Mailer.
import { lineFinder } from "../../../idl/lines.ts";
import { Meaning } from "../../../languages/code.ts";
import type { Found, Resolver, Value } from "../../../languages/linking/model.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { ancestorNames, findMember } from "../../../languages/ruby/members.ts";
import { callsTopic, constantNamed } from "../../../languages/ruby/names.ts";
import { callsOf, nameOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { GIVING, giving } from "../../toolkit/results.ts";

const ENQUEUES = /^perform_(later|now|async|inline|sync|in|at|bulk)$/;
/** Those of Solid Queue, Sidekiq and Whenever. */
export const SCHEDULE = /(^|\/)((recurring|sidekiq\w*|schedule)\.yml|schedule\.rb)$/;
const SCHEDULED = /^[ \t]*(?:class:|command:|runner) +["']?([A-Z][\w:]*)(\..*)?/gm;
const MAILER_BASE = /^(ActionMailer\.Base|ApplicationMailer|Devise\.Mailer)$/;

function missingMember(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Found {
  if (owner.kind !== "symbol" || meaning !== Meaning.function) return undefined;
  const onInstance = (method: string) =>
    findMember({ kind: "instance", symbol: owner.symbol }, method, meaning, resolver);
  if (ENQUEUES.test(name)) return onInstance("perform");
  if (name === "set") return onInstance("perform") && giving([owner]);
  if (!ancestorNames(owner, resolver).some((ancestor) => MAILER_BASE.test(ancestor))) return undefined;
  return name === "with" ? giving([owner]) : onInstance(name);
}

/** `class: PruneJob`, `command: Stats.fill` or `runner "Stats.fill"`. */
function readSchedule(builder: Builder, text: string): void {
  const lineAt = lineFinder(text);
  for (const { 1: type = "", 2: chain = ".perform_later", index } of text.matchAll(SCHEDULED)) {
    const line = lineAt(index);
    let value = builder.reference(constantNamed(builder, type), line);
    for (const [, name = ""] of chain.matchAll(/\.([\w!?]+)(?:\([^()]*\))?/g))
      value =
        name === "new"
          ? builder.instance(value)
          : builder.call(builder.member(value, name, Meaning.function), [], line);
  }
}

export const railsJobs: NamingUnit = {
  marks: {
    ruby(builder, fileName, text) {
      if (SCHEDULE.test(fileName) || /\bcron\b/.test(text)) readSchedule(builder, text);
      for (const { id, receiver, args } of callsOf(builder, /^perform_(later|now)$/)) {
        if (args.length > 0) builder.offer(callsTopic(nameOf(builder, receiver)), "perform", id);
      }
    },
  },
  adds: { ruby: { library: GIVING, missingMember } },
};
