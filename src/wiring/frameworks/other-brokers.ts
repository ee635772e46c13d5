// MQTT, JMS, Azure's Service Bus, Dapr, Watermill, the channels of MicroProfile and Spring Cloud Stream, and NestJS's
// microservices.

import { HOLE, OWN_BROKER, type Relation } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { thingKey } from "../thing-names.ts";
import { argumentOf } from "../toolkit/clients.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";
import { Medium } from "../toolkit/topics.ts";

const MQTT = /mqtt|paho/i;
const SERVICE_BUS = /service-?bus|azure.*(functions|webjobs)/i;
const mqttMedium = new Medium("mqtt", /mqtt|paho|client/i);
const jmsMedium = new Medium("jms", /jms/i);
const channel = new Medium("channel");
const stream = new Medium("stream", /streamBridge/i);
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
    "Incoming|Outgoing|Channel"(annotation, on, found) {
      const name = textOf(argumentOf(annotation, "value", 0));
      if (name === HOLE) return;
      const topic = (side: string) => `\${mp.messaging.${side}.${name}.topic:${name}}`;
      if (annotation.name === "Incoming") channel.report("subscribes", topic("incoming"), found, on);
      else channel.report("publishes", topic("outgoing"), found);
    },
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

/** It stands before any broker. */
const mill = new Medium(OWN_BROKER, /watermill|pub|sub|router/i);

export const watermill = defineFramework({
  appliesTo: { family: "go", imports: ["github.com/ThreeDotsLabs/watermill"] },
  calls: {
    Publish: mill.sends(0),
    Subscribe: mill.hears(1),
    // The handler's name comes first, and each topic is followed by its subscriber or publisher.
    "Add(NoPublisher|Consumer)?Handler": mill.on(({ args }, found) => {
      if (args.length > 3) mill.report("subscribes", args[1], found, args.at(-1)?.target());
      if (args.length > 5) mill.report("publishes", args[3], found);
    }),
  },
});

/** Code names a binding, and the configuration its topic. */
const destinationOf = (binding: string) => `spring.cloud.stream.bindings.${binding}.destination`;

function bind(relation: Relation, written: Term | string | undefined, found: Found, handler?: Declaration): void {
  // The library's own `Sink.INPUT` and `Source.OUTPUT`.
  const isBuiltIn = written instanceof Term && /^(IN|OUT)PUT$/.test(written.name) && textOf(written) === HOLE;
  const binding = isBuiltIn ? written.name.toLowerCase() : textOf(written);
  if (binding === HOLE) stream.report(relation, written, found, handler);
  else stream.report(relation, `\${${destinationOf(binding)}:${binding}}`, found, handler);
}

export const cloudStream = defineFramework({
  appliesTo: { family: "jvm" },
  calls: { send: stream.on((call, found) => bind("publishes", call.args[0], found)) },
  annotations: {
    StreamListener: (annotation, on, found) =>
      bind("subscribes", argumentOf(annotation, "target", "value", 0), found, on),
    Output: (annotation, _, found) => bind("publishes", annotation.args[0], found),
    Bean(_, on, found) {
      const isBound = (binding: string) => on.context.offers.hasAny(thingKey("config", destinationOf(binding)));
      if (!/^(Bi)?(Consumer|Function|Supplier)$/.test(on.value.name)) return;
      if (isBound(`${on.name}-in-0`)) bind("subscribes", `${on.name}-in-0`, found, on);
      if (isBound(`${on.name}-out-0`)) bind("publishes", `${on.name}-out-0`, found);
    },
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
