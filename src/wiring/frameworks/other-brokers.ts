// MQTT, JMS, Azure's Service Bus, Dapr, MicroProfile's channels, NestJS's microservices, and a project's own interface.

import type { Relation } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { argumentOf } from "../toolkit/clients.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { callbackOf, Medium } from "../toolkit/topics.ts";

const MQTT = /mqtt|paho/i;
const SERVICE_BUS = /service-?bus|azure.*(functions|webjobs)/i;
const mqttMedium = new Medium("mqtt", /mqtt|paho|client/i);
const jmsMedium = new Medium("jms", /jms/i);
const channel = new Medium("channel");
const bus = new Medium("servicebus");
const daprMedium = new Medium("dapr", /dapr|pubsub/i);
const nest = new Medium("nest", /Client(Proxy|Kafka\w*|RMQ|Nats|Redis)/);

export const mqtt = defineFramework({
  appliesTo: { imports: [MQTT], dependencies: [MQTT] },
  calls: { "[pP]ublish(Async)?": mqttMedium.sends("topic", 0), "[sS]ubscribe(Async)?": mqttMedium.hears("topic", 0) },
});

export const jms = defineFramework({
  appliesTo: { family: "jvm", imports: [/\.jms\b|\.reactive\.messaging\b/] },
  calls: { "convertAndSend|send": jmsMedium.sends(0), "receive(AndConvert)?": jmsMedium.hears(0) },
  annotations: {
    JmsListener: jmsMedium.listener("destination"),
    Incoming: channel.listener("value", 0),
    "Outgoing|Channel": (annotation, _, found) =>
      channel.report("publishes", argumentOf(annotation, "value", 0), found),
  },
});

export const serviceBus = defineFramework({
  appliesTo: { imports: [SERVICE_BUS], dependencies: [SERVICE_BUS] },
  calls: {
    "[cC]reateSender|NewSender|get_(queue|topic)_sender": bus.sends("queue_name", "topic_name", 0),
    "[cC]reate(Receiver|(Session)?Processor)|NewReceiverFor\\w+|get_(queue|subscription)_receiver|ServiceBusTrigger":
      bus.hears("queue_name", "topic_name", 0),
  },
  annotations: { "service_bus_(queue|topic)_trigger": bus.listener("queue_name", "topic_name") },
});

export const dapr = defineFramework({
  appliesTo: { imports: [/dapr/i], dependencies: [/dapr/i] },
  // The name of the broker comes first.
  calls: {
    "[pP]ublish(_?[eE]vent(Async)?)?": (call, found) =>
      daprMedium.sends("topic_name", call.file.language.name === "go" ? 2 : 1)(call, found),
    "subscribe|WithTopic": daprMedium.hears(1),
  },
  annotations: { "Topic|subscribe": daprMedium.listener("topic", "name", 1) },
});

const own = new Medium("broker");
const NAMES_THE_TOPIC = /^_?(topic|subject|channel|queue|routing_?key)(_?name)?$/i;

/** No wrapper is followed through an interface, but the name of its parameter says what the argument is. */
const throughInterface =
  (relation: Relation, names = NAMES_THE_TOPIC) =>
  (call: Term, found: Found) => {
    const frame = call.enter();
    const method = frame && new Declaration(call.context, frame.callee);
    if (method?.owner?.symbol.kind !== "interface") return;
    const topic = frame?.args.get(method.parameters.findIndex(([name]) => names.test(name)));
    own.report(relation, topic, found, relation === "subscribes" ? callbackOf(call) : undefined);
  };

export const ownBrokers = defineFramework({
  appliesTo: {},
  calls: {
    "([pP]ublish|[pP]roduce)\\w*": throughInterface("publishes"),
    // A mail has a subject too, and a chat a channel.
    "[sS]end\\w*": throughInterface("publishes", /^(topic|queue)(_?name)?$/i),
    "([sS]ubscribe|[cC]onsume)\\w*": throughInterface("subscribes"),
  },
});

export const nestMicroservices = defineFramework({
  appliesTo: { family: "typescript", imports: ["@nestjs/microservices"] },
  calls: {
    "emit|send": nest.on((call, found) => nest.report("publishes", call.args[0]?.entry("cmd") ?? call.args[0], found)),
  },
  annotations: {
    "(Event|Message)Pattern": (pattern, on, found) =>
      nest.report("subscribes", pattern.option("cmd") ?? pattern.args[0], found, on),
  },
});
