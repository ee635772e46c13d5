// Events by name: over socket.io and SignalR, and on the buses of one process.
import { Flag } from "../../languages/code.ts";
import { HOLE, IN_PROCESS } from "../findings.ts";
import { defineFramework, type Outline, type Rule } from "../framework.ts";
import { isLike, isOwn } from "../toolkit/clients.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";
import { callbackOf, Medium } from "../toolkit/topics.ts";

const SOCKETS = /socket|^(io|sio|nsp)$/i;
const BUSES = /bus$|emitter|emittery|^mitt\b|^(node:)?events\b|^(event)?hub$|^pubsub|eventDispatcher|^\$root$/i;
/** These have `on` too, for events that the runtime sends. */
const NOT_BUSES = /^(node:)?(net|tls|dgram|https?|stream|child_process|fs|ws)\b|WebSocket$/;
const LIFE_CYCLE =
  /^((secure|re|dis)?[cC]onnect(ion|ing|_error|_failed|_attempt)?|error|data|end|close|open|drain|finish|exit|timeout|lookup|ready|readable|upgrade|ping|pong|listening|(new|remove)Listener|\*)$/;
const socket = new Medium("socket.io");
const bus = new Medium(IN_PROCESS);
const signalR = new Medium("signalr", /Clients$|HubConnection|signalr|^connection$/i);

function mediumOf(call: Term, name: Term | undefined): Medium | undefined {
  const holder = call.receiver ?? call.callee;
  if (!name || LIFE_CYCLE.test(textOf(name)) || holder.isA(NOT_BUSES)) return undefined;
  const isToRoom = holder.isCall && /^(to|in|except)$/.test(holder.name);
  if (isToRoom || isLike(holder, SOCKETS)) return isOwn(call) ? undefined : socket;
  // A bus of the project's own making is one too.
  return call.receiver && isLike(holder, BUSES) && !holder.isA(/redis|nats|kafka|google|dapr/i) ? bus : undefined;
}

const emit: Rule<Term> = (call, found) => mediumOf(call, call.args[0])?.report("publishes", call.args[0], found);
const listen: Rule<Term> = (call, found) =>
  mediumOf(call, call.args[0])?.report("subscribes", call.args[0], found, callbackOf(call));

/** In a chain of subscriptions, the receiver has no name. */
const isSubscription = ({ receiver, label, argumentCount }: Outline) =>
  argumentCount === 2 &&
  !LIFE_CYCLE.test(label ?? "") &&
  (receiver ? SOCKETS.test(receiver) || BUSES.test(receiver) : label !== undefined);

export const emitters = defineFramework({
  appliesTo: { family: ["typescript", "python", "dart", "swift"] },
  handlers: { "\\$?on(ce)?": isSubscription },
  calls: {
    "\\$?emit(Async|WithAck)?|publish|trigger": emit,
    "\\$?on(ce)?|(add|prepend)Listener|subscribe": listen,
  },
  annotations: {
    OnEvent: bus.listener(0),
    SubscribeMessage: socket.listener(0),
    on: (decorator, on, found) =>
      mediumOf(decorator, decorator.args[0])?.report("subscribes", decorator.args[0], found, on),
    event: ({ receiver }, on, found) =>
      isLike(receiver, SOCKETS) && !LIFE_CYCLE.test(on.name) && socket.report("subscribes", on.name, found, on),
  },
});

const EVENT_NAME = /^[a-z][\w:.-]+$/i;

/** A project's own layer over a socket sends its events inside one of the socket's. */
export const ownSockets = defineFramework({
  appliesTo: { family: "typescript", dependencies: ["socket.io", "socket.io-client", "ws"] },
  isFallback: true,
  calls: {
    "on(ce)?"(call, found) {
      if (isOwn(call) && isLike(call.receiver, SOCKETS) && !LIFE_CYCLE.test(textOf(call.args[0])))
        socket.report("subscribes", call.args[0], found, callbackOf(call));
    },
    "emit[A-Z]\\w*"({ args, receiver }, found) {
      if (!isLike(receiver, SOCKETS) && receiver?.name !== "$root") return;
      // Of two names, one is a room or a receiver.
      const names = args.slice(0, 2).filter((name) => EVENT_NAME.test(textOf(name)));
      for (const name of names) socket.report("publishes", name, found, undefined, names.length > 1 || undefined);
    },
  },
});

/** Go's buses differ in where they take the name. */
const onGoBus = (relation: "publishes" | "subscribes"): Rule<Term> =>
  new Medium(IN_PROCESS, /bus$|^(event)?hub$/i).on((call, found) => {
    const name = call.args[0]?.option("Name", "Topic") ?? call.args.find((one) => textOf(one) !== HOLE);
    bus.report(relation, name, found, relation === "subscribes" ? callbackOf(call) : undefined);
  });

export const goBuses = defineFramework({
  appliesTo: { family: "go" },
  isFallback: true,
  calls: { "Publish|Emit": onGoBus("publishes"), "Subscribe(Once)?(Async)?": onGoBus("subscribes") },
});

export const signalr = defineFramework({
  appliesTo: { imports: [/signalr/i], calls: { SendAsync: ({ receiver }) => /^(All|Caller|Others|)$/.test(receiver) } },
  calls: {
    "SendAsync|InvokeAsync|invoke|send": signalR.sends(0),
    "on|On": signalR.hears(0),
  },
  classes: {
    Hub(hub, found) {
      const { definitions } = hub.symbol.file.facts;
      for (const [name, method] of hub.methods) {
        const isPublic =
          method.symbol.file === hub.symbol.file &&
          !(method.symbol.flags & Flag.static) &&
          definitions.some(({ key, exported }) => exported && key === method.symbol.key);
        if (isPublic && !/^On(Disc|C)onnectedAsync$/.test(name))
          signalR.report("subscribes", name, found.at(method), method);
      }
    },
  },
});
