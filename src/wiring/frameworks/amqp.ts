// RabbitMQ's clients. A message goes to an exchange under a routing key, and a binding passes it on to a queue:
//
//   publish("shop", "order.paid")        publishes shop and order.paid
//   bind("billing", "shop", "order.*")   subscribes to order.*, or to all of shop where it has no key
//   consume("billing", onPaid)           subscribes to billing, and runs for what the file binds to it
//
// A binding whose queue is consumed in another file publishes to that queue, which keeps the chain whole.
import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { argumentOf, callsBeside, chainOf } from "../toolkit/clients.ts";
import { callsAfter } from "../toolkit/code-file.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import type { Found, Name, Target } from "../toolkit/found.ts";
import { matchesIn } from "../toolkit/matches.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";
import { callbackOf, hearClassTaken, Medium, onClient } from "../toolkit/topics.ts";

const LIBRARY = /amqp|rabbit|pika|kombu|bunny|lapin|sneakers/i;
const CLIENTS =
  /amqp|rabbit|pika|kombu|bunny|lapin|chann?el|^ch(an)?$|IModel|CreateModel|exchange|queue|BindingBuilder/i;
const CONSUMES = "[cC]onsume(WithContext)?|[bB]asic_?[cC]onsume(Async)?|[bB]asic_?[gG]et(Async)?|subscribe|iterator";
const DECLARES_QUEUE = "assertQueue|[qQ]ueue_?[dD]eclare(Async)?|declare_queue|queue|Queue|durable|nonDurable";
const DECLARES_EXCHANGE =
  "assertExchange|[eE]xchange_?[dD]eclare(Async)?|(declare|get)_exchange|(Topic|Direct|Fanout|Headers)?Exchange|topic|direct|fanout";
const DECLARES = new RegExp(`^(${DECLARES_QUEUE}|${DECLARES_EXCHANGE})$`);
const medium = new Medium("amqp", CLIENTS);

/** The name of a queue or an exchange that is given as an object: `q.Name`, `channel.queue("a")`, a bean. */
function named(term: Term | undefined): Name {
  const links = chainOf(term).flatMap((link) => {
    const bean = link.isCall ? link.enter()?.callee : undefined;
    return bean ? chainOf(link.valueOf(bean)) : link;
  });
  if (links.some(({ name }) => name === "default_exchange")) return "";
  const declaration = links.find((link) => link.isCall && DECLARES.test(link.name));
  return declaration ? argumentOf(declaration, "queue", "exchange", "name", 0) : term;
}

function publish(exchange: Name, key: Name, found: Found): void {
  for (const name of [exchange, key]) medium.report("publishes", name, found);
}

function hearBinding(exchange: Name, key: Name, found: Found, handler?: Target): void {
  const takesAll = key === undefined || /^#?$/.test(textOf(key));
  const isUnknown = !takesAll && found.trial((trial) => medium.report("subscribes", key, trial)).length === 0;
  medium.report("subscribes", takesAll || isUnknown ? exchange : key, found, handler, isUnknown || undefined);
}

const queueOf = (consumer: Term): Name => {
  const first = consumer.args[consumer.name === "ConsumeWithContext" ? 1 : 0];
  const given =
    argumentOf(consumer, "queue") ?? (first && (!first.target() || textOf(first) !== HOLE) ? first : undefined);
  return named(given ?? consumer.receiver);
};

function bind(call: Term, [queue, exchange, key]: Name[], found: Found): void {
  const consumers = callsBeside(call, new RegExp(`^(${CONSUMES})$`));
  // A queue that the broker names is consumed where it is made.
  const isNameless = textOf(queue) === HOLE || textOf(queue) === "";
  const consumer = consumers.find((one) => isNameless || textOf(queueOf(one)) === textOf(queue));
  hearBinding(exchange, key, found, consumer && callbackOf(consumer));
  if (!consumer) medium.report("publishes", queue, found);
}

function listen(annotation: Term, on: Declaration, found: Found): void {
  hearClassTaken(on, found);
  const nameIn = (part: Term | undefined) => (part?.isCall ? argumentOf(part, "value", "name", 0) : part);
  for (const queue of [annotation.option("queues", "queue"), ...(annotation.option("queuesToDeclare")?.items ?? [])])
    medium.report("subscribes", nameIn(queue), found, on);
  for (const binding of annotation.option("bindings")?.items ?? [annotation]) {
    medium.report("subscribes", nameIn(binding.option("value")), found, on);
    hearBinding(nameIn(binding.option("exchange")), binding.option("key", "routingKey"), found, on);
  }
}

export const amqp = defineFramework({
  appliesTo: { imports: [LIBRARY], dependencies: [LIBRARY] },
  handlers: { consume: onClient(CLIENTS) },
  calls: {
    sendToQueue: medium.on((call, found) => medium.report("publishes", named(call.args[0]), found)),
    "[pP]ublish(With(Deferred)?(Context|Confirm\\w*))?|[bB]asic_?[pP]ublish(Async)?": medium.on((call, found) => {
      const { name, args, receiver, file } = call;
      const key = argumentOf(call, "routingKey");
      // Bunny and aio-pika publish on the exchange or the queue itself, and PHP names the message first.
      const isOnObject = name === "publish" && /^(ruby|python)$/.test(file.language.name);
      const skipped = Number(name.endsWith("Context") || file.language.name === "php");
      const exchange = argumentOf(call, "exchange") ?? (isOnObject ? receiver : args[skipped]);
      publish(named(exchange), named(key ?? args[argumentOf(call, "exchange") ? 0 : skipped + 1]), found);
    }),
    "convertAndSend|convertSendAndReceive\\w*|send": medium.on(({ args }, found) =>
      publish(args.length > 1 ? named(args[0]) : undefined, args.length > 2 ? args[1] : undefined, found),
    ),
    [CONSUMES]: medium.on((call, found) => medium.report("subscribes", queueOf(call), found, callbackOf(call))),
    "bindQueue|[qQ]ueue_?[bB]ind(Async)?": medium.on((call, found) => {
      const [exchangeAt, keyAt] = call.file.language.name === "go" ? [2, 1] : [1, 2];
      const parts = [argumentOf(call, "queue", 0), argumentOf(call, "exchange", exchangeAt)].map(named);
      bind(call, [...parts, argumentOf(call, "routingKey", keyAt)], found);
    }),
    bind: medium.on((call, found) => {
      if (call.receiver?.name !== "BindingBuilder")
        return bind(call, [named(call.receiver), named(call.args[0]), argumentOf(call, "routingKey", 1)], found);
      const [to, key] = callsAfter(call);
      // A bean's parameter is known only by its type, which is enough where the file has one of that type.
      const bean = (given: Term | undefined) => {
        const [made, rival] =
          given && !given.isCall ? callsBeside(call, DECLARES).filter(({ name }) => name === given.name) : [];
        return named(made && !rival ? made : given);
      };
      bind(call, [bean(call.args[0]), bean(to?.args[0]), key?.args[0]], found);
    }),
    [`${DECLARES_QUEUE}|${DECLARES_EXCHANGE}`]: medium.creates("queue", "exchange", "name", 0),
    from_queue: (call, found) => medium.report("subscribes", call.args[0], found),
  },
  annotations: { "RabbitListener|RabbitHandler|RabbitSubscribe|RabbitRPC": listen },
});

/** The bindings that the broker loads as it starts. */
export const amqpDefinitions = defineFramework({
  appliesTo: { files: /\/[\w.-]*definitions[\w.-]*\.json$/ },
  text({ text }, found) {
    for (const [[binding], here] of matchesIn(text, /\{[^{}]*"routing_key"[^{}]*/g, found)) {
      const held = (key: string) => new RegExp(`"${key}"\\s*:\\s*"([^"]*)"`).exec(binding)?.[1];
      const key = held("routing_key");
      const report = (relation: "subscribes" | "publishes", name?: string) =>
        here.named(relation, "topic", name, { medium: medium.name });
      report("subscribes", /^#?$/.test(key ?? "") ? held("source") : key);
      report("publishes", held("destination"));
    }
  },
});
