// Which Protobuf or Thrift message an expression is. Generated code may be present or absent, and many users have no
// types at all, so there are three ways to know:
//
//   pb.Order{…}, Order.parseFrom(bytes)      its type is generated, or comes from outside the project
//   order.getAddress(), client.getAds(…)     it is a field of a message, or the answer of an RPC
//   request.creditCard, order                nothing is known of it, and it is named like a field that holds a message
import { Op } from "../../languages/code.ts";
import type { Value } from "../../languages/linking/model.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import { isFunction } from "../../languages/linking/values.ts";
import type { Offered } from "../findings.ts";
import type { CodeFile } from "./code-file.ts";
import type { Term } from "./term.ts";
import { choicesOf } from "./text.ts";

/** As a definition file offers it. */
export interface MessageOffer {
  packages: string[];
  fields: [name: string, type: string][];
}

export interface Message {
  name: string;
  packages: string[];
  /** By their plain names. */
  fields: Map<string, { name: string; type: string }>;
  /** Whether the repository of the file that is being linked has its definition. */
  isNear: boolean;
}

export interface Tie {
  message: Message;
  /** Only names speak for it. */
  byName: boolean;
}

const DEEPEST = 8;
/** What generators put around a field's name: `getItemsList`, `set_to_code`, `addAllItems`, `has_id?`. */
const ACCESSOR =
  /^(get|has|is_?set|set|clear|unset|add_?all|add|put_?all|put|mutable|release|set_allocated|with)_?(?=\w)/i;
const ENDING = /(OrBuilderList|BuilderList|OrBuilder|Builder|List|Count|Map|Bytes|Value|_size|_as_\w+)$/;
const SETS = /^(set|clear|unset|add|put|mutable|with)/i;
/** Members of a message, of its class or of a list of them that give one again. */
const KEEPS =
  /^((new|to)Builder|Builder|build|Parser|[pP]arse_?[fF]rom\w*|decode\w*|deserializeBinary|FromString|from(Partial|JSON|Object)|create|new|default|getDefaultInstance|[cC]lone|copy|into_inner|get_ref|as_ref|unwrap\w*|expect|iter|get|first|Result|ResponseAsync|toObject|AsObject|Msg)$/;
const GENERATED_PLACE = /pb|proto|grpc|thrift|ttypes|\bgen|v\d+\b/i;

export const plainName = (name: string): string => name.replace(/[_$@?=-]/g, "").toLowerCase();

export const byName = (messages: Message[]): Tie[] => messages.map((message) => ({ message, byName: true }));

/** The messages that one file can know of. */
export class Messages {
  private readonly answers = new Map<string, Offered[]>();
  private readonly messages = new Map<string, Message | undefined>();

  constructor(private readonly file: CodeFile) {}

  named(name: string): Message | undefined {
    if (!this.messages.has(name)) {
      const copies = /^[A-Z]/.test(name) ? this.ask(`message ${name}`) : [];
      const offers = copies.map(({ value }): MessageOffer => JSON.parse(value));
      const fields = offers
        .flatMap((offer) => offer.fields)
        .map(([name, type]) => [plainName(name), { name, type }] as const);
      const isNear = copies.some(({ path }) => repositoryOf(path) === repositoryOf(this.file.path));
      const packages = offers.flatMap((offer) => offer.packages);
      this.messages.set(name, copies.length > 0 ? { name, packages, fields: new Map(fields), isNear } : undefined);
    }
    return this.messages.get(name);
  }

  /** The plain names of the fields that a member of this name may give or set. */
  fieldsSpelled(member: string): string[] {
    const stem = member.replace(ACCESSOR, "");
    const spellings = new Set([member, stem, stem.replace(ENDING, ""), member.replace(ENDING, "")].map(plainName));
    return [...spellings].filter((name) => name && this.ask(`field ${name}`).length > 0);
  }

  fieldOf({ fields }: Message, member: string): { name: string; type: string; isSet: boolean } | undefined {
    const plain = this.fieldsSpelled(member).find((name) => fields.has(name));
    const field = fields.get(plain ?? "");
    return field && { ...field, isSet: member.endsWith("=") || (plain !== plainName(member) && SETS.test(member)) };
  }

  /** The requests or the responses of the RPCs that a function is named after. */
  ofRpc(name: string, side: "request" | "response"): Message[] {
    const offers = name ? this.ask(`${side} ${plainName(name.replace(/Async$/, ""))}`) : [];
    return [...new Set(offers.map(({ value }) => value))].flatMap((message) => this.named(message) ?? []);
  }

  /** `within` is the name of the function around the term. */
  tiesOf(term: Term | undefined, within: string, depth = 0): Tie[] {
    if (!term || depth === DEEPEST) return [];
    const values = term.values.filter((value) => !this.saysNothing(value));
    const typed = values.flatMap((value) => this.messageTyping(value) ?? []);
    if (typed.length > 0) return typed.map((message) => ({ message, byName: false }));
    if (values.some((value) => this.isOwn(value))) return [];
    const inner = (part: Term | undefined) => this.tiesOf(part, within, depth + 1);
    const { expression, name, receiver } = term;
    const choices = choicesOf(term);
    if (choices) return choices.flatMap(inner);
    // Ruby's reader pairs a name with the class that it is named after.
    if (receiver?.expression[0] === Op.tuple) return inner(receiver.parts[0]);
    if (expression[0] === Op.operator) return inner(term.at(expression[2]));
    if (expression[0] === Op.index) return inner(term.at(expression[1]));
    if (expression[0] === Op.instance) return term.typeArguments.flatMap(inner);

    const owners = inner(receiver ?? (term.isCall ? term.callee : undefined));
    const held = owners.flatMap((tie) => {
      const field = this.fieldOf(tie.message, name);
      if (field ? field.isSet && !name.startsWith("mutable") : KEEPS.test(name) || !receiver) return tie;
      const message = this.named(field?.type ?? "");
      return message ? { message, byName: tie.byName } : [];
    });
    if (owners.length > 0) return held;
    // Python's generated modules make their classes at run time.
    const made =
      values.length === 0 || values.every((value) => value.kind === "outside" && value.vague)
        ? this.named(name)
        : undefined;
    if (made && GENERATED_PLACE.test(receiver?.name ?? "")) return [{ message: made, byName: false }];
    const answers = term.isCall ? this.ofRpc(name, "response") : [];
    const isStub = answers.length === 1 && receiver?.isA(/Service(Client|\w*Stub)$/);
    if (answers.length > 0) return answers.map((message) => ({ message, byName: !isStub }));
    if (/^\$?(req|request|in)$/.test(name)) return byName(this.ofRpc(within, "request"));
    return term.isCall && term.args.length > 0 ? [] : byName(this.heldUnder(name));
  }

  /** The message that all fields of this name hold, or else the one that `cart_item` or `adList` is named after. */
  private heldUnder(member: string): Message[] {
    const [plain = ""] = this.fieldsSpelled(member);
    const holders = plain ? this.ask(`field ${plain}`).flatMap(({ value }) => this.named(value) ?? []) : [];
    const [type = "", rival] = new Set(holders.map(({ fields }) => fields.get(plain)?.type));
    const own = member
      .replace(/^[$@_]+|(List|s)$/g, "")
      .replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
    return rival ? [] : [this.named(type) ?? this.named(own) ?? []].flat();
  }

  private messageTyping(value: Value): Message | undefined {
    if (value.kind === "instance" || value.kind === "symbol")
      return this.isOwn(value) || isFunction(value.symbol)
        ? undefined
        : this.named(value.symbol.name.replace(/OrBuilder$|^I(?=[A-Z][a-z])/, ""));
    if (value.kind !== "outside") return undefined;
    const place = value.name.split(".");
    const name = place.pop() ?? "";
    const message = this.named(name);
    const qualifier = place.join(".");
    // Go's `http.Request` is no message, whatever a definition file calls `Request`.
    const isItsPackage = (written: string) => plainName(qualifier).includes(plainName(written.replace(/.*[./]/, "")));
    const fits = qualifier
      ? GENERATED_PLACE.test(qualifier) || message?.packages.some(isItsPackage)
      : message?.isNear || /[a-z][A-Z]/.test(name);
    return fits ? message : undefined;
  }

  /** People wrote its type. */
  private isOwn(value: Value): boolean {
    if (value.kind !== "instance" && value.kind !== "symbol") return false;
    return !this.file.context.resolver.project.isGenerated(value.symbol.file);
  }

  private saysNothing(value: Value): boolean {
    return "symbol" in value && value.symbol.kind === "typeParameter";
  }

  private ask(key: string): Offered[] {
    const answer = this.answers.get(key) ?? this.file.context.offers.under(key);
    this.answers.set(key, answer);
    return answer;
  }
}
