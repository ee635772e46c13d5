// Redis as a broker: channels, streams, and lists that are pushed to and popped from.
import { defineFramework, type Rule } from "../framework.ts";
import type { Term } from "../toolkit/term.ts";
import { Medium, onClient } from "../toolkit/topics.ts";

const LIBRARY = /redis|valkey|jedis|lettuce|Illuminate/i;
const CLIENTS = /redis|valkey|jedis|pubsub|^(rdb|r|pub|sub|publisher|subscriber)$|ISubscriber/i;
const channels = new Medium("redis", CLIENTS);
/** Nothing but Redis has commands of these names. */
const lists = new Medium("redis");

/** Go takes a context first, and a blocking pop its timeout too. */
const key =
  (medium: Medium, relation: "sends" | "hears"): Rule<Term> =>
  (call, found) => {
    const skipped = call.file.language.name === "go" ? 1 + Number(/^B[LR]Pop$/.test(call.name)) : 0;
    medium[relation]("Stream", "Streams", "channel", "key", "name", skipped)(call, found);
  };

export const redis = defineFramework({
  appliesTo: { imports: [LIBRARY], dependencies: [LIBRARY] },
  handlers: { "p?[sS]ubscribe": onClient(CLIENTS) },
  calls: {
    "[pP]ublish(Async)?|convertAndSend": key(channels, "sends"),
    "[pP]?[sS]ubscribe(Async)?": key(channels, "hears"),
    "[lrLR][pP]ush|List(Left|Right)Push(Async)?|(left|right)Push|[xX][aA]dd|StreamAdd(Async)?": key(lists, "sends"),
    "[bB]?[lrLR][pP]op([lL][pP]ush)?|List(Left|Right)Pop(Async)?|(left|right)Pop|StreamRead(Group)?(Async)?": key(
      lists,
      "hears",
    ),
    "[xX][rR]ead([gG]roup)?"(call, found) {
      const streams = call.option("streams") ?? call.args.find(({ entries }) => entries.length > 0);
      const key = streams?.entry("key");
      for (const name of key ? [key] : (streams?.entries.map(([stream]) => stream) ?? []))
        lists.report("subscribes", name, found);
    },
    "XRead(Group)?Args": (call, found) => lists.report("subscribes", call.option("Streams")?.items[0], found),
    XAddArgs: (call, found) => lists.report("publishes", call.option("Stream"), found),
    "(Channel|Pattern)Topic": (call, found) => lists.report("declares", call.args[0], found),
    addMessageListener: (call, found) => lists.report("subscribes", call.args[1]?.origin().args[0], found),
  },
});
