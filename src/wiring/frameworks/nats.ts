// NATS, with JetStream. `orders.*` and `orders.>` stay as they are written, and queries match them.
import { defineFramework } from "../framework.ts";
import { argumentOf } from "../toolkit/clients.ts";
import { Medium, onClient } from "../toolkit/topics.ts";

const LIBRARY = /(^|[^a-z])(nats|stan)([^a-z]|$)/i;
const CLIENTS = /nats|stan|jetstream|^(nc|js|sc|ec)$|conn|client|dispatcher/i;
const medium = new Medium("nats", CLIENTS);

/** Go's JetStream takes a context first. */
const send = medium.on((call, found) => {
  const skipped = Number(/^(Context|Background|TODO|ctx|With\w+)$/.test(call.args[0]?.name ?? ""));
  medium.report("publishes", argumentOf(call, "subject", skipped), found);
});

export const nats = defineFramework({
  appliesTo: { imports: [LIBRARY], dependencies: [LIBRARY] },
  handlers: { "(Queue)?[sS]ubscribe": onClient(CLIENTS) },
  calls: {
    "[pP]ublish(Async|Request)?|[rR]equest(Async|WithContext)?": send,
    "Msg|NewMsg": medium.sends("Subject", 0),
    "(Chan)?(Queue|Pull|queue_|pull_)?[sS]ubscribe(Sync|Async)?": medium.hears("subject", 0),
    "ConsumerConfig|add": medium.hears("FilterSubject", "FilterSubjects"),
  },
});
