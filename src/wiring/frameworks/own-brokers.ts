// A project's own way to a broker, where it cannot be followed to a library: through an interface, an outbox, an object
// that keeps its topic, or a package that is not here. The names then say what is meant:
//
//   events.publish(order, routing_key=ORDER_MADE)      the verb, and the parameter
//   broker.Subscribe(ctx, "orders.made", onMade)       the verb, and the receiver
//   NewConsumer(brokers, cfg.OrderTopic)               what is made, and the parameter
//   consumer.Configure(WithTopic("orders.made"))       what is made or set up, and the option
import { best } from "../../base/collections.ts";
import { Meaning, Op } from "../../languages/code.ts";
import { isClass } from "../../languages/linking/values.ts";
import { CONSTRUCTOR } from "../../languages/typed.ts";
import { HOLE, OWN_BROKER, type Relation } from "../findings.ts";
import { defineFramework, type Rule } from "../framework.ts";
import { argumentOf, isLike, isOwn } from "../toolkit/clients.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { NAMES_A_TOPIC } from "../toolkit/setting-names.ts";
import type { Term } from "../toolkit/term.ts";
import { callbackOf, Medium, namesIn } from "../toolkit/topics.ts";

const TOPIC = /^[$_]?(topic|queue|routing_?key|binding_?key)(_?name)?s?$/i;
/** A mail has a subject too, and a chat a channel. These count only beside a verb that brokers have. */
const TOPIC_OF_VERB =
  /^[$_]?(\w*topic|queue|(routing|binding)_?key|subject|channel|stream|event_?(type|name))(_?name)?s?$/i;
const PLAIN_VERB = /^(publish|produce|subscribe|consume)(_?(event|message|json|to|async))*$/i;
const BROKER = /publisher|producer|broker|bus$|messag(ing|er)|consumer|subscriber|pubsub|kafka|rabbit|amqp|mq|queue/i;
const medium = new Medium(OWN_BROKER);

/** With the names of their parameters, where the project declares what is called. */
function namedArguments(call: Term): [name: string, value: Term][] {
  const frame = call.enter();
  const type = frame ? undefined : call.callee.symbol;
  const maker = type && isClass(type) ? constructorOf(new Declaration(call.context, type)) : undefined;
  const names = (frame ? new Declaration(call.context, frame.callee) : maker)?.parameters.map(([name]) => name) ?? [];
  const positions = frame ? [...frame.args] : [...call.args.entries()];
  const declared = frame ? names : names.filter((name) => name !== "self");
  return [
    ...call.options,
    ...call.args.flatMap(({ options }) => options),
    ...positions.map(([position, value]): [string, Term] => [declared[position] ?? "", value]),
  ];
}

function constructorOf({ context, symbol }: Declaration): Declaration | undefined {
  const members = [CONSTRUCTOR, "constructor", "__init__"].flatMap(
    (name) => context.resolver.ownMember({ kind: "instance", symbol }, name, Meaning.any) ?? [],
  );
  const found = members.find((member) => member.kind === "symbol");
  return found && new Declaration(context, found.symbol);
}

/** A constant, a setting, or a literal of several words. */
function looksLikeTopic(argument: Term): boolean {
  const [{ text, settings } = { text: HOLE, settings: [] }] = namesIn(argument);
  if (settings.length > 0) return NAMES_A_TOPIC.test(settings[0]?.name ?? "");
  return /^[a-z][\w.:*#>-]+$/i.test(text) && (argument.expression[0] !== Op.string || /[a-z][A-Z]|[_.:-]/.test(text));
}

const topicOf =
  (relation: Relation, names: RegExp): Rule<Term> =>
  (call, found) => {
    // A library's `send` may be a mailer's.
    if (names === TOPIC && call.receiver && !isOwn(call) && !isLike(call.receiver, BROKER)) return;
    const given = namedArguments(call).filter(([name]) => names.test(name));
    // An event's type is its topic only where nothing else is.
    let topics = best(given, ([name]) => Number(!/event/i.test(name))).map(([, value]) => value);
    if (topics.length === 0 && PLAIN_VERB.test(call.name) && isLike(call.receiver, BROKER))
      topics = call.args.slice(0, 2).filter(looksLikeTopic).slice(0, 1);
    for (const topic of topics)
      medium.report(relation, topic, found, relation === "subscribes" ? callbackOf(call) : undefined);
  };

/** Go's options are functions: `WithTopic("orders")`. */
function topicsAmongOptions(relation: Relation, { args }: Term, found: Found): void {
  const options = args.filter((arg) => arg.isCall && TOPIC.test(arg.name.replace(/^With/, "")));
  for (const option of options) for (const topic of option.args) medium.report(relation, topic, found.at(option));
}

export const ownBrokers = defineFramework({
  appliesTo: {},
  isFallback: true,
  calls: {
    "_?([pP]ublish|[pP]roduce)(?!r)\\w*|\\w*[oO]utbox\\w*": topicOf("publishes", TOPIC_OF_VERB),
    "_?([sS]end|[eE]mit|[dD]ispatch)\\w*|\\w*([pP]roducer|[pP]ublisher)": topicOf("publishes", TOPIC),
    "_?([sS]ubscribe|[cC]onsume)(?!r)\\w*": topicOf("subscribes", TOPIC_OF_VERB),
    "[lL]isten\\w*|[sS]tart_?[cC]onsuming|\\w*([cC]onsumer|[sS]ubscriber|Listener)": topicOf("subscribes", TOPIC),
    "[aA]dd|[eE]nqueue\\w*|[sS]ave|[cC]reate|[iI]nsert|[aA]ppend"(call, found) {
      if (/outbox/i.test(call.receiver?.name ?? "")) topicOf("publishes", TOPIC_OF_VERB)(call, found);
    },
    "Configure|New\\w*"(call, found) {
      if (call.file.language.name !== "go") return;
      const made = call.name.replace(/^(Configure|New)/, "") || (call.receiver?.name ?? "");
      if (/(pub|publisher|producer|writer)$/i.test(made)) topicsAmongOptions("publishes", call, found);
      if (/(sub|subscriber|consumer|reader)$/i.test(made)) topicsAmongOptions("subscribes", call, found);
    },
    "(setT|t)opic|(setR|r)outingKey"(call, found) {
      if (isLike(call.receiver, /outbox/i)) medium.report("publishes", call.args[0], found);
    },
  },
  annotations: {
    // FastStream's, and those of a project's own making.
    "subscriber?|consumer|publisher"(decorator, on, found) {
      const topic = argumentOf(decorator, "topic", "queue", "routingKey", "subject", 0);
      if (!topic || !looksLikeTopic(topic) || decorator.args.length > 2) return;
      if (decorator.name === "publisher") medium.report("publishes", topic, found);
      else if (!isLike(decorator.receiver, /dapr/i)) medium.report("subscribes", topic, found, on);
    },
  },
});
