// The events and queued jobs of Laravel, and Symfony's events and messages.
import { Op } from "../../languages/code.ts";
import { IN_PROCESS, JOBS } from "../findings.ts";
import { ANY_NAME, defineFramework, type Rule } from "../framework.ts";
import { lineFrom } from "../toolkit/code-file.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { callableOf } from "../toolkit/php-callables.ts";
import type { Term } from "../toolkit/term.ts";
import { eventOf, Medium } from "../toolkit/topics.ts";

const events = new Medium(IN_PROCESS);
const jobs = new Medium(JOBS);

const isJob = (type: Declaration | undefined) => /\/Jobs\//.test(type?.symbol.file.path ?? "");
const handlerIn = (type: Declaration | undefined) => type?.methods.get("handle") ?? type?.methods.get("__invoke");

/** `event(new Shipped)`, `Shipped::dispatch()` or `event("cart.emptied")`. */
const dispatch: Rule<Term> = (call, found) => {
  const { receiver, name, args } = call;
  const isStatic = receiver?.values.some(({ kind }) => kind === "symbol");
  const message = isStatic && /\/(Events|Jobs)\//.test(eventOf(receiver)?.symbol.file.path ?? "") ? receiver : args[0];
  const type = eventOf(message);
  if (isJob(type)) jobs.report("publishes", type?.name, found);
  else if (type) events.reportEvent("publishes", message, found);
  else if (name === "event" ? !receiver : receiver?.name === "Event") events.report("publishes", message, found);
};

function listen(event: Term | undefined, listener: Term | undefined, found: Found): void {
  const handler = handlerIn(eventOf(listener)) ?? callableOf(listener);
  if (eventOf(event)) events.reportEvent("subscribes", event, found, handler);
  else events.report("subscribes", event, found, handler);
}

function readClass(type: Declaration, found: Found): void {
  const { path } = type.symbol.file;
  if (/\/Events\//.test(path) && !/^(Base)?Event$/.test(type.name)) events.report("declares", type.name, found, type);
  if (isJob(type) && handlerIn(type)) jobs.report("subscribes", type.name, found.at(handlerIn(type)), handlerIn(type));
  // Listeners are discovered by the type of their parameter.
  if (
    /\/(Listeners|EventListener|EventSubscriber|MessageHandler)\//.test(path) ||
    type.annotation(/^As(Message|Event)/) ||
    type.baseNames.includes("EventSubscriberInterface")
  )
    for (const [name, method] of type.methods)
      if (/^(handle|__invoke$|on[A-Z])/.test(name) && method.symbol.file === type.symbol.file)
        events.reportEvent("subscribes", method.parameters[0]?.[1], found.at(method), method);
  const map = type.name.endsWith("ServiceProvider") ? type.fields.get("$listen") : undefined;
  for (const pair of map?.value.origin().parts ?? []) {
    const [event, listeners] = pair.parts;
    for (const listener of listeners?.items ?? [])
      listen(event, listener, found.at(event && lineFrom(event, found.at(map).line)));
  }
}

export const phpEvents = defineFramework({
  appliesTo: { family: "php" },
  calls: {
    "event|broadcast|dispatch(Sync|Now|If|Unless|AfterResponse|_sync)?": dispatch,
    // A job is built to be queued, often elsewhere and in a batch.
    [ANY_NAME](call, found) {
      const type = call.expression[0] === Op.construct ? eventOf(call) : undefined;
      if (isJob(type) && handlerIn(type)) jobs.report("publishes", type?.name, found);
    },
    listen: ({ receiver, args }, found) =>
      /^(Event|Dispatcher)$/.test(receiver?.name ?? "") && listen(args[0], args[1], found),
  },
  classes: { [ANY_NAME]: readClass },
});
