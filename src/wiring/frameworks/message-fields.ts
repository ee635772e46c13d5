// The uses of the fields of Protobuf and Thrift messages. `toolkit/api-definitions.ts` declares them.
import { partsOf } from "../../base/words.ts";
import { Op, Use } from "../../languages/code.ts";
import { capitalised } from "../../languages/components/names.ts";
import { defineFramework } from "../framework.ts";
import { type CodeFile, lineFrom } from "../toolkit/code-file.ts";
import type { Found } from "../toolkit/found.ts";
import { byName, type Message, Messages, type Tie } from "../toolkit/messages.ts";
import type { Term } from "../toolkit/term.ts";

const DEEPEST_LITERAL = 6;
const MAKES = /^(new|create|from(Partial|Object|JSON)|encode|make)$/;

/** `address.city` may be anyone's. `order.shipping_tracking_id` hardly is, where that message is defined. */
function isDoubtful({ message, byName }: Tie, field: string): boolean {
  return byName && (!message.isNear || partsOf(field).length < 2);
}

class FieldUses {
  private readonly messages: Messages;
  /** "line Message.field" of what is given to a constructor, whose names readers also note as members. */
  private readonly given = new Set<string>();

  constructor(
    private readonly file: CodeFile,
    private readonly found: Found,
  ) {
    this.messages = new Messages(file);
  }

  report(): void {
    const { code, facts } = this.file.source;
    const { uses } = code;
    // A constructor is noted after the members that name its arguments.
    for (let at = uses.length - 4; at >= 0; at -= 4) {
      const [use, id = 0, from = -1, line = 1] = uses.slice(at, at + 4);
      if (use !== Use.calls && use !== Use.references && use !== Use.observed) continue;
      const term = this.file.term(id);
      const within = facts.definitions[from]?.name ?? "";
      if (term.isCall) this.readArguments(term, within, line);
      this.readMember(term, within, line);
    }
    for (const { value, definition = -1 } of code.symbols) {
      const { name = "", line = 1, kind } = facts.definitions[definition] ?? {};
      if (!value || (kind !== "function" && kind !== "method")) continue;
      for (const result of literalsIn(this.file.term(value)))
        this.fill(result, byName(this.messages.ofRpc(name, "response")), line);
    }
    // `const request: OrderRequest = { … }`.
    for (const [id, expression] of code.expressions.entries()) {
      const literal = expression[0] === Op.instance && expression[2] ? this.file.term(expression[2]) : undefined;
      if (literal?.expression[0] === Op.record) this.fill(literal, this.messages.tiesOf(this.file.term(id), ""), 1);
    }
  }

  private readMember(term: Term, within: string, line: number): void {
    const { expression } = term.isCall ? term.callee : term;
    if (expression[0] !== Op.member && expression[0] !== Op.select) return;
    const { name, receiver } = term;
    if (this.messages.fieldsSpelled(name).length === 0) return;
    const implied = expression[0] === Op.select && !receiver ? expression.slice(3).map((id) => term.at(id)) : [];
    const ties = receiver
      ? this.messages.tiesOf(receiver, within)
      : implied.flatMap((one) => this.builtBy(one, within));
    const fitting = ties.flatMap((tie) => {
      const field = this.messages.fieldOf(tie.message, name);
      return field ? { tie, field } : [];
    });
    for (const { tie, field } of fitting) {
      const whole = `${tie.message.name}.${field.name}`;
      const isGiven = receiver?.expression[0] === Op.instance && this.given.delete(whole);
      const isBeingMade = !receiver || (receiver.isCall && receiver.name === tie.message.name);
      const possible = isDoubtful(tie, field.name) || fitting.some((other) => other.tie.message !== tie.message);
      const relation = field.isSet || isGiven || isBeingMade ? "writes" : "reads";
      this.found.at(line).named(relation, "field", whole, { possible: possible || undefined });
    }
  }

  /** Kotlin's `order { id = 1 }` and `builder.apply { id = 1 }`. */
  private builtBy(receiver: Term, within: string): Tie[] {
    const { expression, file } = receiver;
    if (expression[0] !== Op.parameter) return this.messages.tiesOf(receiver, within);
    const { name } = receiver.at(file.code.symbols[expression[1]]?.context);
    const message = this.messages.named(capitalised(name));
    return message ? [{ message, byName: false }] : [];
  }

  private readArguments(call: Term, within: string, line: number): void {
    const keywords = call.parts.some(({ expression }) => expression[0] === Op.named);
    const literals = call.args.filter(({ expression }) => expression[0] === Op.record && expression.length > 1);
    if (!keywords && literals.length === 0) return;
    const { messages } = this;
    const makes = MAKES.test(call.name) ? (call.receiver ?? call.args[0]) : messages.named(call.name) && call.callee;
    const made = messages.tiesOf(makes, within);
    // Where readers note no member for a keyword, it counts at the call.
    if (keywords && /^(ruby|php|swift|dart)$/.test(call.file.language.name)) this.fill(call, made, line);
    else for (const { message } of made) this.noteGiven(call, message);
    const isAnswer = /^(callback|cb|done|write|resolve)$/.test(call.name);
    const sent =
      made.length > 0
        ? made
        : byName(isAnswer ? messages.ofRpc(within, "response") : messages.ofRpc(call.name, "request"));
    for (const literal of literals) this.fill(literal, sent, line);
  }

  private noteGiven(call: Term, message: Message): void {
    for (const [key] of call.options) this.given.add(`${message.name}.${this.messages.fieldOf(message, key)?.name}`);
  }

  /** A literal is one of these messages only if that has all of its keys. */
  private fill(literal: Term, ties: Tie[], line: number, depth = 0): void {
    const entries = entriesOf(literal);
    const fitting = ties.filter(({ message }) => entries.every(({ key }) => this.messages.fieldOf(message, key)));
    for (const tie of depth < DEEPEST_LITERAL ? fitting : []) {
      const isTelling = entries.length > 1 || depth > 0 || entries.some(({ key }) => !isDoubtful(tie, key));
      const possible = fitting.length > 1 || (tie.byName && !isTelling) || undefined;
      for (const { key, entry, value } of entries) {
        const { name, type } = this.messages.fieldOf(tie.message, key) ?? { name: key, type: "" };
        const at = lineFrom(entry, line) ?? line;
        this.found.at(at).writes("field", `${tie.message.name}.${name}`, { possible });
        const message = this.messages.named(type);
        for (const item of message ? [value, ...value.parts] : [])
          if (message && !item.isCall) this.fill(item, [{ ...tie, message }], at, depth + 1);
      }
    }
  }
}

/** The objects that a function returns, also in a promise. */
function literalsIn(result: Term, depth = 0): Term[] {
  const [op] = result.expression;
  if (op === Op.record) return [result];
  if (result.isCall || op === Op.named || depth === DEEPEST_LITERAL) return [];
  const parts = op === Op.instance ? result.typeArguments : result.parts;
  return parts.flatMap((part) => literalsIn(part, depth + 1));
}

/** Of an object or a call, as they are written in this file. */
function entriesOf(literal: Term): { key: string; entry: Term; value: Term }[] {
  const parts = literal.isCall || literal.expression[0] === Op.record ? literal.parts : [];
  return parts.flatMap((entry) => {
    const { expression } = entry;
    return expression[0] === Op.named ? { key: expression[1], entry, value: entry.at(expression[2]) } : [];
  });
}

export const messageFields = defineFramework({
  appliesTo: {},
  file(file, found) {
    if (!file.source.code.isGenerated && file.context.offers.hasAny("messages")) new FieldUses(file, found).report();
  },
});
