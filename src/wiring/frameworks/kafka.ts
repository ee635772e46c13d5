// Kafka's clients in every language, Spring's listeners, Kafka Streams, Faust and Karafka.
import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { argumentOf, callsBeside, isClientCall } from "../toolkit/clients.ts";
import { declarationOf } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { callbackOf, Medium, namesIn } from "../toolkit/topics.ts";

const LIBRARY = /kafka|sarama|franz-go|faust|waterdrop/i;
const CLIENTS = /kafka|sarama|kgo|producer|consumer|streamsbuilder|kstream|FutureRecord|BaseRecord|faust/i;
const medium = new Medium("kafka", CLIENTS);

const topicOf = (call: Term) => argumentOf(call, "topic", "topics", "GroupTopics", 0);

/** The code that takes the messages is often far from the call that names the topic. */
function takeMessages(call: Term, found: Found): void {
  const subscriptions = callsBeside(
    call,
    /^([sS]ubscribe(Topics)?|(AIO)?KafkaConsumer|ReaderConfig|ConsumeTopics)$/,
  ).filter(
    (other) =>
      isClientCall(other, CLIENTS) &&
      namesIn(topicOf(other)).some(({ text, settings }) => text !== HOLE || settings.length > 0),
  );
  const own = subscriptions.filter(({ receiver }) => receiver && receiver.id === call.receiver?.id);
  for (const subscription of own.length > 0 || subscriptions.length > 1 ? own : subscriptions)
    medium.report("subscribes", topicOf(subscription), found, callbackOf(call));
}

export const kafka = defineFramework({
  appliesTo: { imports: [LIBRARY], dependencies: [LIBRARY] },
  calls: {
    "send|send_and_wait|[pP]roduce(Async|_a?sync)?|deliver_message": medium.sends("topic", 0),
    sendBatch: medium.on((call, found) => {
      for (const batch of call.option("topicMessages")?.items ?? [])
        medium.report("publishes", batch.entry("topic"), found);
    }),
    setHeader: ({ args: [header, topic] }, found) =>
      header?.name === "TOPIC" && medium.report("publishes", topic, found),
    ProducerRecord: (call, found) => medium.report("publishes", call.args[0], found),
    "ProducerMessage|Message|Writer(Config)?|TopicPartition|Record": medium.sends("Topic"),
    to: medium.sends(0),
    "[sS]ubscribe(Topics)?|ConsumePartition|stream|table|globalTable": medium.hears("topic", "topics", 0),
    "ConsumeTopics|AddConsumeTopics": medium.on(({ args }, found) => {
      for (const topic of args) medium.report("subscribes", topic, found);
    }),
    DefaultProduceTopic: medium.sends(0),
    "TopicConfig|TopicSpecification": medium.creates("Topic"),
    ReaderConfig: medium.hears("Topic", "GroupTopics"),
    "(AIO)?KafkaConsumer"(call, found) {
      if (call.file.language.name === "python")
        for (const topic of call.args) medium.report("subscribes", topic, found);
    },
    // Sarama's groups: `Consume(ctx, topics, handler)`.
    Consume: medium.on((call, found) => {
      const [, topics, handler] = call.args;
      if (handler) medium.report("subscribes", topics, found, declarationOf(handler)?.methods.get("ConsumeClaim"));
      else takeMessages(call, found);
    }),
    "run|[pP]oll|consume|getmany|getone|(Read|Fetch)Message|PollFetches|recv|each_message": medium.on(takeMessages),
    "NewTopic|name": (call, found) =>
      (call.name === "NewTopic" || call.receiver?.name === "TopicBuilder") &&
      medium.report("declares", argumentOf(call, "name", 0), found),
    topic(call, found) {
      if (call.file.path.endsWith("/karafka.rb")) medium.report("subscribes", call.args[0], found);
    },
  },
  annotations: {
    KafkaListener: medium.listener("topics"),
    Topic: (annotation, on, found) =>
      medium.report(on.owner?.annotation(/^KafkaClient$/) ? "publishes" : "subscribes", annotation.args[0], found, on),
    SendTo: (annotation, on, found) =>
      on.annotation(/^KafkaListener$/) && medium.report("publishes", annotation.args[0], found),
    agent: (annotation, on, found) => medium.report("subscribes", annotation.args[0]?.origin().args[0], found, on),
  },
});
