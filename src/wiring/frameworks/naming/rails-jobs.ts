// Jobs and mailers are called on their class, and run on an instance: Active Job, Sidekiq and Action Mailer.
import { Meaning } from "../../../languages/code.ts";
import type { Found, Resolver, Value } from "../../../languages/linking/model.ts";
import { ancestorNames, findMember } from "../../../languages/ruby/members.ts";
import { callsTopic } from "../../../languages/ruby/names.ts";
import { callsOf, nameOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { GIVING, giving } from "../../toolkit/results.ts";

const ENQUEUES = /^perform_(later|now|async|inline|sync|in|at|bulk)$/;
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

export const railsJobs: NamingUnit = {
  marks: {
    ruby(builder) {
      for (const { id, receiver, args } of callsOf(builder, /^perform_(later|now)$/)) {
        if (args.length > 0) builder.offer(callsTopic(nameOf(builder, receiver)), "perform", id);
      }
    },
  },
  adds: { ruby: { library: GIVING, missingMember } },
};
