// Tells a library's client from a namesake: `producer.send(…)` from `mailer.send(…)`.
import { Op } from "../../languages/code.ts";
import { CodeFile } from "./code-file.ts";
import type { Term } from "./term.ts";

const LONGEST_CHAIN = 6;
/** A page keeps its clients in its state, as in `useRef<Socket>()`. */
const HOLDERS = /^(useState|useRef|ref|shallowRef)$/;

/** Whether the project itself defines what is called. */
export const isOwn = (call: Term): boolean => call.callees.some(({ kind }) => kind === "symbol");

/** The links of `a.b().c`, from the last, and then those of what the first was made from. */
export function chainOf(term: Term | undefined, steps = LONGEST_CHAIN): Term[] {
  if (!term || steps === 0) return [];
  return [term, ...chainOf((term.isCall ? undefined : term.earlier) ?? term.receiver, steps - 1)];
}

/** Whether a value's type, or a name on the way to it, fits. Types are often unknown, and names then tell. */
export function isLike(term: Term | undefined, words: RegExp): boolean {
  const fits = ({ name }: Term) => words.test(name);
  return (
    chainOf(term).some((link) => fits(link) || (HOLDERS.test(link.name) && link.typeArguments.some(fits))) ||
    (term?.isA(words) ?? false)
  );
}

/** Whether a call goes to a library whose objects are named or typed like this. */
export function isClientCall(call: Term, words: RegExp): boolean {
  // Kotlin's `consumer.apply { subscribe(…) }` has its receivers in the callee.
  const receivers = call.callee.expression[0] === Op.select ? call.callee.expression.slice(3) : [];
  const candidates = [call.receiver ?? call.callee, ...receivers.map((id) => call.at(id as number))];
  return candidates.some((one) => isLike(one, words)) && !isOwn(call);
}

/** The calls of these names in the same file. None inside a wrapper, whose file is not the one being linked. */
export function callsBeside(call: Term, names: RegExp): Term[] {
  return call.frame ? [] : new CodeFile(call.context, call.file).calls.filter(({ name }) => names.test(name));
}

/** The first of these that a call is given: a keyword, in any case, or a position. */
export function argumentOf(call: Term | undefined, ...places: (string | number)[]): Term | undefined {
  const plain = (name: string) => name.replaceAll("_", "").toLowerCase();
  const options = call?.options ?? [];
  for (const place of places) {
    const given =
      typeof place === "number"
        ? call?.args.at(place)
        : options.findLast(([name]) => plain(name) === plain(place))?.[1];
    if (given) return given;
  }
  return undefined;
}
