// Google's Pub/Sub. A subscription is a topic of its own, which the call that creates it feeds.
import { defineFramework } from "../framework.ts";
import { argumentOf, chainOf } from "../toolkit/clients.ts";
import type { Found, Name } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { callbackOf, Medium } from "../toolkit/topics.ts";

const LIBRARY = /(google|gcp).*pub-?sub/i;
const NAMES =
  /^([tT]opic|[sS]ubscription|Publisher|Subscriber|(topic|subscription)_path|of|From\w+|(Topic|Subscription)Name)$/;
const medium = new Medium("pubsub", /pub-?sub|topic|subscription|publisher|subscriber/i);

/** The project's id comes before the name. */
function named(term: Term | undefined): Name {
  return (
    chainOf(term)
      .find((link) => link.isCall && NAMES.test(link.name))
      ?.args.at(-1) ?? term
  );
}

/** Some clients are given the name, and others are made for it. */
function nameFor(call: Term, keyword: string): Name {
  const { receiver } = call;
  const made = named(receiver);
  return made === receiver ? named(argumentOf(call, keyword, 0)) : made;
}

function hear(call: Term, found: Found): void {
  medium.report("subscribes", nameFor(call, "subscription"), found, callbackOf(call));
}

export const googlePubSub = defineFramework({
  appliesTo: { imports: [LIBRARY], dependencies: [LIBRARY] },
  calls: {
    "[pP]ublish(Message|JSON|Async)?": medium.on((call, found) =>
      medium.report("publishes", nameFor(call, "topic"), found),
    ),
    "subscribe|Receive|pull|listen": medium.on(hear),
    on: medium.on((call, found) => medium.report("subscribes", named(call.receiver), found, callbackOf(call))),
    "newBuilder|CreateAsync"(call, found) {
      const role = call.receiver?.name ?? "";
      if (role.startsWith("Publisher")) medium.report("publishes", named(call.args[0]), found);
      if (role.startsWith("Subscriber")) medium.report("subscribes", named(call.args[0]), found, callbackOf(call));
    },
    "[cC]reate_?[tT]opic": medium.on((call, found) =>
      medium.report("declares", named(argumentOf(call, "name", -1)), found),
    ),
    "[cC]reate_?[sS]ubscription": medium.on((call, found) => {
      const [name, config] = call.args.slice(Number(call.file.language.name === "go"));
      medium.report(
        "subscribes",
        named(argumentOf(call, "topic") ?? argumentOf(config, "Topic") ?? call.receiver),
        found,
      );
      medium.report("publishes", named(argumentOf(call, "name") ?? name), found);
    }),
    onMessagePublished: (call, found) =>
      medium.report("subscribes", argumentOf(call, "topic", 0), found, callbackOf(call)),
  },
});
