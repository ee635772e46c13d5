// Rules for whatever carries messages by name or by type.
import { Op } from "../../languages/code.ts";
import { isClass, isFunction, withoutArity } from "../../languages/linking/values.ts";
import { HOLE, IN_PROCESS, type Relation } from "../findings.ts";
import { argumentOf, isClientCall } from "./clients.ts";
import { Declaration } from "./declaration.ts";
import { type Found, handlerOf, type Name, type Target } from "./found.ts";
import { Term } from "./term.ts";
import { learnFilled, type Text } from "./text.ts";

type Place = string | number;
type Rule<Subject> = (subject: Subject, found: Found) => void;

const LISTS = /^(of|asList|singleton(List)?|(mutable|array)?(List|Set|list|set|array)Of|list|set|vec!)$/;
/** A queue's URL and a topic's ARN or path end in its name. */
const ADDRESS = /^(?:(?:https?:|\{\})\/.*\/|arn:.*:|projects\/.*\/(?:topics|subscriptions)\/)/;
const NAME = /^[^\s"'()[\]]{1,200}$/;
/** Classes that stand for any event. */
const ANY_EVENT =
  /^(I|Base|Abstract)?(Integration|Domain|Application)?(Event|Message|Notification|Command|Request)(Base)?$/;

/** A class that is one kind of message, unlike `OrderEvent` or `KafkaMessage`, which carry many. */
export const ONE_MESSAGE = /^([A-Z][a-z\d]+){2,}(Event|Command)$|^([A-Z][a-z\d]+){2,}(?<=ed)(Message|Notification)?$/;

/** The items of a list, however the language writes it. */
export function listed(term: Term): Term[] {
  const given = term.origin();
  const callee = given.soleCallee?.symbol;
  const result = callee && given.valueOf(callee).origin();
  if (result?.expression[0] === Op.tuple) return result.parts;
  const made = result?.isCall && LISTS.test(result.name) ? result : given;
  if (made.isCall && LISTS.test(made.name)) return made.args;
  const [, element] = made.expression[0] === Op.instance ? made.at(made.expression[1]).parts : [];
  // Some readers keep only the type of a list's items, which for strings is their text.
  return element?.expression[0] === Op.typeOf ? element.parts : term.items;
}

export function namesIn(written: Name): Text[] {
  return (written instanceof Term ? listed(written) : [written])
    .flatMap(learnFilled)
    .map(({ text, settings }) => ({ text: text.replace(ADDRESS, ""), settings }));
}

/** The last function that a call is given. */
export function callbackOf(call: Term): Term | undefined {
  const given = [...call.args, ...call.options.map(([, value]) => value)];
  return given.findLast((one) => {
    const target = one.expression[0] === Op.string ? undefined : one.target();
    return target !== undefined && isFunction(target);
  });
}

/** The project's class that a term names or is a value of, unless that stands for any event. */
export function eventOf(term: Term | undefined): Declaration | undefined {
  // `Shipped.class` and `typeof(Shipped)`.
  const [named = term] = /^(K?Class|Type)$/.test(term?.name ?? "") ? (term?.typeArguments ?? []) : [];
  const [value, rival] = named?.values ?? [];
  const symbol = value && !rival && (value.kind === "symbol" || value.kind === "instance") ? value.symbol : undefined;
  return named && symbol && isClass(symbol) && !ANY_EVENT.test(symbol.name)
    ? new Declaration(named.context, symbol)
    : undefined;
}

/** The name of a message's class that lies in a package or is generated, as contracts between services often are. */
export function absentMessageOf(term: Term | undefined): string | undefined {
  const [named = term] = /^(K?Class|Type)$/.test(term?.name ?? "") ? (term?.typeArguments[0]?.parts ?? []) : [];
  const isAbsent = named?.values.every(({ kind }) => kind === "outside");
  const name = isAbsent ? named?.origin().name : undefined;
  return name && ONE_MESSAGE.test(name) ? name : undefined;
}

/** For `handlers`: a function that is passed after a name, to something that is called like this. */
export const onClient =
  (words: RegExp) =>
  ({ receiver, argumentCount }: { receiver: string; argumentCount: number }): boolean =>
    argumentCount > 1 && words.test(receiver);

/** One broker or bus. `clients` fits the names or types of its objects. */
export class Medium {
  constructor(
    readonly name: string,
    private readonly clients = /./,
  ) {}

  report(relation: Relation, written: Name, found: Found, target?: Target, possible?: boolean): void {
    const { from, line } = found;
    for (const { text: name, settings } of namesIn(written)) {
      const [nameFrom] = settings;
      if (!NAME.test(name) || (name.includes(HOLE) && !nameFrom)) continue;
      const handler = handlerOf(target);
      found.add({
        kind: "named",
        relation,
        thing: "topic",
        name,
        nameFrom,
        from,
        line,
        possible,
        medium: this.name,
        handler,
      });
    }
  }

  /** A typed event goes by the name of its class, whose uses are then the topic's too. */
  reportEvent(relation: Relation, term: Term | undefined, found: Found, handler?: Target): void {
    const event = eventOf(term);
    if (event) this.report(relation, withoutArity(event.name), found, relation === "subscribes" ? handler : event);
    // Those of a process are its framework's own.
    else if (this.name !== IN_PROCESS) this.report(relation, absentMessageOf(term), found, handler);
  }

  /** Runs a rule only for the calls on this medium's clients. */
  on(rule: Rule<Term>): Rule<Term> {
    return (call, found) => isClientCall(call, this.clients) && rule(call, found);
  }

  /** For `calls`: the topic is the first of these arguments that is given. */
  sends(...places: Place[]): Rule<Term> {
    return this.on((call, found) => this.report("publishes", argumentOf(call, ...places), found));
  }

  hears(...places: Place[]): Rule<Term> {
    return this.on((call, found) => this.report("subscribes", argumentOf(call, ...places), found, callbackOf(call)));
  }

  creates(...places: Place[]): Rule<Term> {
    return this.on((call, found) => this.report("declares", argumentOf(call, ...places), found));
  }

  /** For `annotations`: what has it runs for each message. */
  listener(...places: Place[]) {
    return (annotation: Term, on: Declaration, found: Found): void => {
      this.report("subscribes", argumentOf(annotation, ...places), found, on);
      if (this.name !== IN_PROCESS) hearClassTaken(on, found);
    };
  }
}

/** The sender's topic is often out of sight, in an outbox. The class that it builds and a listener takes is not. */
export function hearClassTaken(listener: Declaration, found: Found): void {
  for (const [, taken] of listener.parameters)
    if (ONE_MESSAGE.test(taken.name)) new Medium("bus").reportEvent("subscribes", taken, found, listener);
}
