// Buses that tell messages apart by their class.
import { Op } from "../../languages/code.ts";
import { isClass, withoutArity } from "../../languages/linking/values.ts";
import { familyOf } from "../../languages/traits.ts";
import { HOLE, IN_PROCESS } from "../findings.ts";
import { ANY_NAME, defineFramework, type Rule } from "../framework.ts";
import { argumentOf, isLike } from "../toolkit/clients.ts";
import { CodeFile } from "../toolkit/code-file.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";
import { absentMessageOf, callbackOf, eventOf, Medium, ONE_MESSAGE } from "../toolkit/topics.ts";

const BUSES = /bus|mediator|sender|publisher|endpoint|dispatcher|gateway|context|session|event|Lifecycle/i;
const MARKS_A_MESSAGE = /^I?(\w*(Domain|Integration))?(Event|Command)$/;
const local = new Medium(IN_PROCESS);
/** MassTransit, NServiceBus, Rebus and their kin, over whichever broker. */
const remote = new Medium("bus");

/** In .NET, what is not MediatR's leaves the process. */
function mediumOf(message: Term | undefined): Medium {
  const bases = eventOf(message)?.baseNames ?? [];
  const isLocal = bases.some((base) =>
    /^I?(Notification|Request|Command|Query|(Base)?DomainEvent|BaseEvent)(`\d)?$/.test(base),
  );
  return message?.file.language.name === "csharp" && !isLocal ? remote : local;
}

const isEvent = (term: Term | undefined): boolean =>
  eventOf(term)?.baseNames.some((base) => /^I?(Integration)?Event$/.test(base)) ?? false;

const send: Rule<Term> = (call, found) => {
  const message = call.typeArguments.find(eventOf) ?? call.args.find(isEvent) ?? call.args[0];
  if (call.receiver?.name && !isLike(call.receiver, BUSES)) return;
  // The topic is then given by its name.
  const callee = call.soleCallee && new Declaration(call.context, call.soleCallee.symbol);
  if (callee?.parameters.some(([name]) => /topic|queue/i.test(name)) && call.args.some((one) => textOf(one) !== HOLE))
    return;
  // `Identified<Cancel, bool>` passes on the command inside it.
  const inner = message?.origin().typeArguments.filter((one) => one.name.endsWith("Command")) ?? [];
  for (const sent of [message, ...inner]) mediumOf(sent).reportEvent("publishes", sent, found);
};

/** `class Mailer : IConsumer<Shipped>`, with a method for each message. */
const handles =
  (interfaces: RegExp, methods: RegExp): Rule<Declaration> =>
  (type, found) => {
    // `methods` has one of each name, and these are overloads.
    const declared = new CodeFile(type.context, type.symbol.file).declarations;
    const own = [
      ...declared.filter((one) => methods.test(one.name) && one.owner?.symbol === type.symbol),
      ...type.methodsNamed((name) => methods.test(name)).values(),
    ];
    for (const base of type.bases.filter(({ name }) => interfaces.test(name))) {
      const [message] = base.typeArguments;
      const method =
        own.find(({ parameters }) =>
          parameters.some(([, taken]) => [taken, ...taken.typeArguments].some(({ name }) => name === message?.name)),
        ) ?? own[0];
      mediumOf(message).reportEvent("subscribes", message, found.at(method), method ?? type);
    }
  };

const HANDLES = /^(Handle|Consume)(Async)?$/;
const HANDLERS =
  "I(Request|Notification|Command|Query|Message|\\w*Event)Handler|IConsumer|IHandleMessages|IAmStartedByMessages";

export const dotnetEvents = defineFramework({
  appliesTo: { family: "csharp" },
  calls: {
    "(Publish(Message|Event)?|Send|SendLocal|Raise|Dispatch)(Async)?|(Add|Raise|Register|Queue)(Domain)?Event": send,
    // Such an event is often stored first, and sent by code that knows only its base class.
    "\\w+IntegrationEvent": (call, found) => remote.reportEvent("publishes", call, found),
    "AddSubscription|Subscribe"({ typeArguments: [message, handler] }, found) {
      mediumOf(message).reportEvent("subscribes", message, found, eventOf(handler)?.methods.get("Handle"));
    },
  },
  classes: { [`(${HANDLERS})(\`\\d)?`]: handles(new RegExp(`^(${HANDLERS})\\b`), HANDLES) },
  // A bus of the project's own making ends in a method for each event.
  file({ declarations }, found) {
    for (const method of declarations.filter(({ name }) => HANDLES.test(name))) {
      const message = method.parameters[0]?.[1];
      if (isEvent(message)) mediumOf(message).reportEvent("subscribes", message, found.at(method), method);
    }
  },
});

export const jvmEvents = defineFramework({
  appliesTo: { family: "jvm" },
  calls: {
    "publishEvent|registerEvent|andEvent": (call, found) =>
      call.soleCallee?.symbol.file !== call.file && local.reportEvent("publishes", call.args[0], found),
    "post|postSticky|publish|fire|fireAsync|sendAndWait": (call, found) => call.receiver && send(call, found),
  },
  annotations: {
    "(Transactional)?EventListener|ApplicationModuleListener|Subscribe|(Event|EventSourcing|Command|Query)Handler"(
      annotation,
      on,
      found,
    ) {
      for (const event of argumentOf(annotation, "classes", "value", 0)?.items ?? [on.parameters[0]?.[1]])
        local.reportEvent("subscribes", event, found, on);
    },
  },
  classes: { ApplicationListener: handles(/^ApplicationListener$/, /^onApplicationEvent$/) },
});

/** The project's class of one kind of message, by its name or by what it extends. */
function messageOf(term: Term | undefined): Declaration | undefined {
  const type = eventOf(term);
  return type && (ONE_MESSAGE.test(type.name) || type.baseNames.some((base) => MARKS_A_MESSAGE.test(base)))
    ? type
    : undefined;
}

/** Any other bus: one side builds a message, and another names its class where it registers a handler. */
export const messageClasses = defineFramework({
  appliesTo: {},
  isFallback: true,
  calls: {
    [ANY_NAME](call, found) {
      const isBuilder = /^(builder|newBuilder)$/.test(call.name);
      const lacksNew = /^(python|kotlin)$/.test(call.file.language.name) && ONE_MESSAGE.test(call.name);
      if (!isBuilder && !lacksNew && call.expression[0] !== Op.construct) return;
      // A consumer makes one to read into: `Made{}`, `Made(**body)`.
      const isFilled = call.parts.some(
        ({ expression }) => expression[0] !== Op.named || !expression[1].startsWith("*"),
      );
      if (!isFilled && !/^(jvm|csharp)$/.test(familyOf(call.file.language))) return;
      const type = messageOf(isBuilder ? call.receiver : call);
      // It may be sent far from here, so it counts if anything handles it.
      const name = type ? withoutArity(type.name) : absentMessageOf(isBuilder ? call.receiver : call);
      if (type?.symbol.file !== call.file) found.publishes("topic", name, { tentative: true, handler: type });
    },
    "[oO]n(_?([eE]vent|[mM]essage|[cC]ommand))?|[sS]ubscribe\\w*|(register|add|Register|Add)_?\\w*([hH]andler|[lL]istener)"(
      call,
      found,
    ) {
      const [first, handler] = call.args;
      const namesClass = first && (/^(K?Class|Type)$/.test(first.name) || (first.symbol && isClass(first.symbol)));
      const message = namesClass && handler ? first : call.typeArguments[0];
      const name = messageOf(message)?.name ?? absentMessageOf(message);
      local.report("subscribes", name && withoutArity(name), found, callbackOf(call));
    },
  },
});

export const nestEvents = defineFramework({
  appliesTo: { family: "typescript", imports: ["@nestjs/cqrs"] },
  calls: { "publish|execute|apply": send },
  annotations: {
    "(Command|Query|Events)Handler"(annotation, type, found) {
      const method = type.methods.get("handle") ?? type.methods.get("execute");
      for (const event of annotation.args) local.reportEvent("subscribes", event, found.at(method), method ?? type);
    },
  },
});

/** The variable that holds one of the project's signals. */
function signalOf(term: Term | undefined): Term | undefined {
  return term?.symbol && /^[sS]ignal$/.test(term.origin().name) && term.origin().isCall ? term : undefined;
}

/** Django's and Blinker's. */
export const pythonSignals = defineFramework({
  appliesTo: { family: "python" },
  calls: {
    "a?send(_robust)?"({ receiver }, found) {
      const signal = signalOf(receiver)?.symbol;
      local.report("publishes", signal?.name, found, signal);
    },
    connect: (call, found) =>
      local.report("subscribes", signalOf(call.receiver)?.symbol?.name, found, callbackOf(call)),
  },
  annotations: {
    "receiver|connect"(decorator, on, found) {
      for (const signal of decorator.args[0]?.items ?? [decorator.receiver])
        local.report("subscribes", signalOf(signal)?.symbol?.name, found, on);
    },
  },
});
