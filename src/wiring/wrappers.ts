// Follows an argument through the project's own functions, to the calls that frameworks know.
//
//   function put(path) { return fetch(BASE + path, { method: "PUT" }); }
//   put("/lamps/1");
//
// `fetch` is shown to the frameworks once more, with `path` standing for "/lamps/1". What they find in addition is
// reported at the call of `put`.
import { type ExpressionId, Op } from "../languages/code.ts";
import type { Memo } from "../languages/linking/memo.ts";
import type { LinkedSymbol, Resolver } from "../languages/linking/model.ts";
import { type Finding, HOLE } from "./findings.ts";
import type { Found } from "./toolkit/found.ts";
import { NAMES_A_TOPIC, settingSpeltBy } from "./toolkit/setting-names.ts";
import { type Frame, Term } from "./toolkit/term.ts";
import { textOf } from "./toolkit/text.ts";

/** How many calls inside wrappers are looked at for one call. */
const MOST_INNER_CALLS = 48;
const DEEPEST_LITERAL = 4;
const FOLLOWED = new Set<Finding["kind"]>(["request", "named", "link", "route"]);

export class Wrappers {
  private readonly leads = new Map<LinkedSymbol, Map<number, Memo<ExpressionId[]>>>();
  private callsLeft = 0;

  constructor(
    private readonly resolver: Resolver,
    private readonly hasRule: (term: Term) => boolean,
    private readonly show: (term: Term, found: Found) => void,
  ) {}

  follow(call: Term, found: Found): void {
    if (!call.soleCallee) return;
    const frame = call.parts.some((part) => holdsLiteral(part, DEEPEST_LITERAL)) ? call.enter() : undefined;
    if (!frame) return;
    const ids = new Set(
      [...frame.args].flatMap(([position, argument]) =>
        holdsLiteral(argument, DEEPEST_LITERAL) ? this.leadsOf(call, frame.callee, position) : [],
      ),
    );
    if (!call.frame) this.callsLeft = MOST_INNER_CALLS;
    for (const id of ids) {
      const inner = new Term(call.context, frame.callee.file, id, frame);
      if (this.callsLeft-- <= 0 || isInside(call.frame, frame.callee)) return;
      if (call.frame) this.passOn(inner, found);
      else this.addNew(inner, found);
    }
  }

  /** A query names its table whatever its callers pass, and is no use of it by them. */
  private passOn(inner: Term, found: Found): void {
    const findings = found.trial((trial) => this.show(inner, trial));
    const isStored = (one: Finding) => one.kind === "named" && (one.thing === "table" || one.thing === "column");
    const own = findings.some((one) => isStored(one) || one.kind === "request") ? this.ownFindings(inner, found) : [];
    for (const finding of beyond(own.filter(isStored), findings)) found.add(narrowing(own, finding));
  }

  private addNew(inner: Term, found: Found): void {
    const findings = found.trial((trial) => this.show(inner, trial)).filter(({ kind }) => FOLLOWED.has(kind));
    if (findings.length === 0) return;
    const own = this.ownFindings(inner, found);
    for (const finding of beyond(own, findings)) found.add(narrowing(own, finding));
  }

  /** What a call in a wrapper says without any caller's arguments. */
  private ownFindings({ context, file, id }: Term, found: Found): Finding[] {
    return found.trial((trial) => this.show(new Term(context, file, id), trial));
  }

  /** The calls and subscripts of a function through which one of its parameters reaches a rule. */
  private leadsOf(call: Term, callee: LinkedSymbol, position: number): ExpressionId[] {
    const { project } = this.resolver;
    const known = this.leads.get(callee) ?? new Map<number, Memo<ExpressionId[]>>();
    this.leads.set(callee, known);
    return project.tracker.remember(known, position, [], () => {
      const forwards = project.forwardsOf(callee);
      const leads: ExpressionId[] = [];
      for (let at = 0; at < forwards.length; at += 3) {
        if (!((forwards[at + 2] as number) & (1 << position))) continue;
        const inner = new Term(call.context, callee.file, forwards[at] as ExpressionId);
        if (this.hasRule(inner) || this.passesOn(inner, forwards[at + 1] as ExpressionId)) leads.push(inner.id);
      }
      return leads;
    });
  }

  private passesOn(call: Term, argument: ExpressionId): boolean {
    const frame = call.enter();
    if (!frame) return false;
    return [...frame.args].some(
      ([position, { id }]) => id === argument && this.leadsOf(call, frame.callee, position).length > 0,
    );
  }
}

function beyond(own: readonly Finding[], findings: readonly Finding[]): Finding[] {
  const known = new Set(own.map((finding) => JSON.stringify(finding)));
  return findings.filter((finding) => !known.has(JSON.stringify(finding)));
}

/** A caller's request, with the address that the wrapper has on its own. */
function narrowing(own: readonly Finding[], finding: Finding): Finding {
  if (finding.kind !== "request") return finding;
  const general = own.filter((one) => one.kind === "request").find(({ method }) => method === finding.method);
  return general ? { ...finding, narrows: general.url } : finding;
}

const isInside = (frame: Frame | undefined, callee: LinkedSymbol): boolean =>
  frame !== undefined && (frame.callee === callee || isInside(frame.call.frame, callee));

/** A setting that names a topic is as good as one. */
function holdsLiteral(term: Term, depth: number): boolean {
  const made = term.origin();
  const [op] = made.expression;
  if (op === Op.string) return !/^(true|false)?$/.test(made.expression[1] as string);
  const isSetting = (one: Term) => settingSpeltBy(one) ?? term.context.settingReadBy(one);
  if (NAMES_A_TOPIC.test(`${term.receiver?.name}.${term.name}`) && [term, made].some(isSetting)) return true;
  if (/^(get)?value$|^string$/i.test(term.name) && textOf(term) !== HOLE) return true;
  return depth > 0 && made.parts.some((part) => holdsLiteral(part, depth - 1));
}
