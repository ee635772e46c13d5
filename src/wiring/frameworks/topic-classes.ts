// A project's own base class talks to the broker, and each subclass only names its topic:
//
//   class OrderMadePublisher extends Publisher { subject = "order:made"; }
import { defineFramework } from "../framework.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import type { Term } from "../toolkit/term.ts";
import { eventOf, Medium } from "../toolkit/topics.ts";

const NAMES_ITS_TOPIC = /^\$?(subject|topic|queue|channel|routing_?key)(_?name)?$/i;
const RUNS = /^(on_?message|handle\w*|consume|process\w*)$/i;
const medium = new Medium("bus");

function topicOf(type: Declaration | undefined): Term | undefined {
  const [, field] = [...(type?.fields ?? [])].find(([name]) => NAMES_ITS_TOPIC.test(name)) ?? [];
  return field?.value;
}

export const topicClasses = defineFramework({
  appliesTo: {},
  calls: {
    "[pP]ublish(Async)?"({ receiver }, found) {
      const type = eventOf(receiver);
      if (type?.baseNames.some((base) => /(Publisher|Producer)$/.test(base)))
        medium.report("publishes", topicOf(type), found);
    },
  },
  classes: {
    "\\w*(Publisher|Producer)": (type, found) => medium.report("declares", topicOf(type), found),
    "\\w*(Listener|Subscriber|Consumer)"(type, found) {
      const [, method] = [...type.methods].find(([name]) => RUNS.test(name)) ?? [];
      if (method) medium.report("subscribes", topicOf(type), found.at(method), method);
    },
  },
});
