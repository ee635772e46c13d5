// What a service container gives (Laravel's, Symfony's, any of PSR-11), what Doctrine finds, and what Laravel's facades stand for.
import { type ExpressionId, Op, UNKNOWN } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { Library } from "../../../languages/traits.ts";
import { callsOf, type DraftCall, nameOf, resultsOf, stringOf, symbolOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { classesOf, type DraftClass, wholeNameOf } from "../../toolkit/php-drafts.ts";
import { retype } from "../../toolkit/results.ts";

const BINDINGS = "php binding";
/** The model of whoever is signed in is offered under a key that no binding has. */
const USER = "(user)";
const CONTAINER = /^\$?(app|application|(get)?container(Interface)?)$/i;

/** What a container makes for a class or a key. */
function serviceFor(builder: Builder, written: ExpressionId | undefined): ExpressionId {
  const key = stringOf(builder, written);
  if (key) return builder.provided(BINDINGS, key);
  return wholeNameOf(builder, written) && builder.at(written ?? UNKNOWN)[0] === Op.member
    ? builder.instance(written ?? UNKNOWN)
    : UNKNOWN;
}

function resolved(builder: Builder, { name, receiver, args }: DraftCall): ExpressionId {
  const owner = nameOf(builder, receiver);
  if (name === "user")
    return /Request$|^\$?(request|auth|guard)$/i.test(owner) ? builder.provided(BINDINGS, USER) : UNKNOWN;
  return receiver === undefined || CONTAINER.test(owner) ? serviceFor(builder, args[0]) : UNKNOWN;
}

/** A facade shows its service's methods, in place of those that its comment lists. */
function markFacade(builder: Builder, { scope, members }: DraftClass): void {
  const service = serviceFor(builder, resultsOf(members.get("getFacadeAccessor"))[0]);
  const { kept } = scope;
  if (!service || !kept) return;
  builder.wildcard(service, true, scope);
  kept.names = kept.names.map((name) => (members.get(name)?.definition ? name : `@method ${name}`));
}

function mark(builder: Builder): void {
  for (const type of classesOf(builder)) {
    markFacade(builder, type);
    const isUser = type.symbol.code.bases?.some(
      (base) => wholeNameOf(builder, base) === "Illuminate.Foundation.Auth.User",
    );
    if (isUser) builder.offer(BINDINGS, USER, builder.instance(type.symbol.expression));
  }
  for (const { name, receiver, args } of callsOf(builder, /^((bind|singleton|scoped)(If)?|instance|alias)$/)) {
    const [key, service] = name === "alias" ? args.toReversed() : args;
    const written = stringOf(builder, key);
    if (!written || !CONTAINER.test(nameOf(builder, receiver))) continue;
    const made = name === "instance" ? (service ?? UNKNOWN) : builder.union(resultsOf(symbolOf(builder, service)));
    builder.offer(BINDINGS, written, serviceFor(builder, service) || made);
  }
  retype(builder, callsOf(builder, /^(app|resolve|make|makeWith|get|user)$/), (call) => resolved(builder, call));
}

const doctrine: Library = {
  "EntityManagerInterface EntityManager ObjectManager ManagerRegistry": {
    getRepository: "EntityRepository<T>",
    "find getReference": "T",
  },
  "EntityRepository ServiceEntityRepository ObjectRepository": { "find findOneBy": "0", "findAll findBy": "Array<0>" },
};

export const phpContainers: NamingUnit = { marks: { php: mark }, adds: { php: { library: doctrine } } };
