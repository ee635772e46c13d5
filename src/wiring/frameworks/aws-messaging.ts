// SQS, SNS and EventBridge. A queue's URL and a topic's ARN count by the name that they end in.

import type { Relation } from "../findings.ts";
import { defineFramework, type Rule } from "../framework.ts";
import { argumentOf, chainOf } from "../toolkit/clients.ts";
import type { Name } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { callbackOf, Medium } from "../toolkit/topics.ts";

const LIBRARY = /aws|boto|amazon|sqs/i;
const LOOKS_UP =
  /^(get_queue_by_name|create_(queue|topic)|[gG]et_?[qQ]ueue_?[uU]rl\w*|[cC]reate(Queue|Topic)\w*|Queue|Topic)$/;
const sqs = new Medium("sqs", /sqs|queue/i);
const sns = new Medium("sns", /sns|topic/i);
const eventBridge = new Medium("eventbridge");

/** Through the call that asked for the address of a name. */
function named(term: Term | undefined): Name {
  const lookUp = chainOf(term).find((link) => link.isCall && LOOKS_UP.test(link.name));
  return lookUp ? argumentOf(lookUp, "QueueName", "Name", 0) : term;
}

/** The keyword says which service is meant, whatever the client is called. */
const byKeyword =
  (medium: Medium, relation: Relation, ...keywords: string[]): Rule<Term> =>
  (call, found) => {
    const given = argumentOf(call, ...keywords);
    const handler = relation === "subscribes" ? callbackOf(call) : undefined;
    if (given) medium.report(relation, named(given), found, handler);
    else if (relation !== "declares")
      medium.on(() => medium.report(relation, named(call.args[0] ?? call.receiver), found, handler))(call, found);
  };

/** Java's `SendMessageRequest.builder().queueUrl(url)`. */
const inBuilder: Rule<Term> = (call, found) => {
  const request = chainOf(call).find(({ name }) => name.endsWith("Request"))?.name ?? "";
  if (/^(Send|Publish)/.test(request))
    (/Arn/.test(call.name) ? sns : sqs).report("publishes", named(call.args[0]), found);
  if (request.startsWith("Receive")) sqs.report("subscribes", named(call.args[0]), found);
};

export const awsMessaging = defineFramework({
  appliesTo: { imports: [LIBRARY], dependencies: [LIBRARY] },
  calls: {
    "[sS]end_?[mM]essages?(_?[bB]atch)?(Command|Input|Request|Async)?": byKeyword(sqs, "publishes", "QueueUrl"),
    "[rR]eceive_?[mM]essages?(Command|Input|Request|Async)?": byKeyword(sqs, "subscribes", "QueueUrl"),
    "[pP]ublish(_?[bB]atch)?(Command|Input|Request|Async)?": byKeyword(sns, "publishes", "TopicArn", "TargetArn"),
    "[cC]reate_?[qQ]ueue(Command|Input|Request|Async)?": byKeyword(sqs, "declares", "QueueName"),
    "[cC]reate_?[tT]opic(Command|Input|Request|Async)?": byKeyword(sns, "declares", "Name"),
    "(withQ|q)ueueUrl|(withT|t)opicArn": inBuilder,
    "send|convertAndSend": sqs.sends(0),
    sendNotification: sns.sends(0),
    create: (call, found) =>
      call.receiver?.name === "Consumer" && byKeyword(sqs, "subscribes", "queueUrl")(call, found),
    // A queue that is subscribed to a topic passes its messages on.
    "subscribe|Subscribe(Command|Input)"(call, found) {
      const topic = argumentOf(call, "TopicArn");
      sns.report("subscribes", named(topic), found);
      if (topic) sqs.report("publishes", named(argumentOf(call, "Endpoint")), found);
    },
    "put_events|[pP]utEvents(Command)?"(call, found) {
      for (const entry of argumentOf(call, "Entries")?.items ?? [])
        eventBridge.report("publishes", entry.entry("DetailType"), found);
    },
  },
  annotations: { "SqsListener|SqsMessageHandler": sqs.listener("value", "queueNames", 0) },
});
