import { isUnavailable } from "../../models/chat/model.ts";
import { Ledger, VERIFIERS, type Verdict } from "../claims/ledger.ts";
import { decidingVerdict } from "../claims/standing.ts";
import type { Run } from "../run.ts";
import { wordingFor } from "../wording.ts";
import type { Case } from "./cases.ts";
import { Verifier } from "./verifier.ts";

const REMOTE_CALLS_AT_ONCE = 4;
/** On one page. A claim that always trips a model must not keep the others from being judged. */
const MAX_FAILURES = 3;
const PUBLIC_INTERFACE = /\b(?:interfaces?|api|public|usage|exports?)\b/i;
const SECURITY =
  /auth|secur|secret|passw|token|permission|privileg|credential|crypt|signature|signed|saniti[sz]|escap|inject|csrf|xss|cors|tls|sandbox|보안|인증|권한|암호|認証|認可|権限|暗号|セキュリティ|安全|认证|权限|加密/i;

/** The verifiers of one run. Each verdict is stored as it comes, and none is asked for twice. */
export class Panel {
  readonly verifiers: readonly Verifier[];
  readonly notes = new Set<string>();
  /** The verifiers that cannot be reached, and why. The others go on without them. */
  readonly absent = new Map<Verifier, unknown>();
  calls = 0;
  readonly #ledger: Ledger;

  constructor(private readonly run: Run) {
    this.#ledger = Ledger.open(run.home);
    this.verifiers = Verifier.all(run.settings);
    if (this.verifiers.length === 0)
      this.notes.add("Only the mechanical check ran. Name `verifiers` in loregate.yaml to have claims judged.");
    for (const verifier of this.verifiers.filter((candidate) => candidate.tierOf() !== candidate.name)) {
      const { name, model } = verifier;
      this.notes.add(
        `verifiers.${name} gives only the tier "${verifier.tierOf()}": "${name}" takes that Claude model through anthropic or claude-cli, not ${model.name} through ${model.provider}.`,
      );
    }
  }

  verdictOn({ anchor }: Case): Verdict | undefined {
    return decidingVerdict(this.#ledger.verdicts(anchor.subject));
  }

  /** Has each verifier in turn judge the cases that are its to see. Returns those verifiers that were missed. */
  async judge(cases: readonly Case[]): Promise<Verifier[]> {
    const missed: Verifier[] = [];
    const errors: unknown[] = [];
    for (const verifier of this.verifiers) {
      const waiting = cases.filter((item) => this.#isFor(verifier, item));
      const atOnce = verifier.model.isRemote ? REMOTE_CALLS_AT_ONCE : 1;
      while (waiting.length > 0 && !this.absent.has(verifier)) {
        const results = await Promise.allSettled(waiting.slice(0, atOnce).map((item) => this.#ask(verifier, item)));
        const reasons = results.flatMap((result): unknown[] => (result.status === "rejected" ? [result.reason] : []));
        const absence = reasons.find(isUnavailable);
        if (absence) this.absent.set(verifier, absence);
        else {
          errors.push(...reasons);
          waiting.splice(0, atOnce);
        }
        if (errors.length >= MAX_FAILURES) throw errors[0];
      }
      if (waiting.length > 0) missed.push(verifier);
    }
    if (errors.length > 0) throw errors[0];
    return missed;
  }

  async #ask(verifier: Verifier, { text, exhibits, anchor }: Case): Promise<void> {
    const verdict = await verifier.judge(text, exhibits, this.run.signal);
    this.calls++;
    this.#ledger.record(anchor.subject, verdict);
  }

  #isFor(verifier: Verifier, item: Case): boolean {
    if (item.anchor.problem || item.exhibits.length === 0) return false;
    if (verifier.wrote(item.anchor.writer)) {
      this.notes.add(
        `${verifier.model.name} does not verify what it wrote itself. Name another model in verifiers.${verifier.name}.`,
      );
      return false;
    }
    const verdicts = this.#ledger.verdicts(item.anchor.subject);
    const rank = (name: Verdict["verifier"]) => VERIFIERS.indexOf(name);
    const isSettled = ({ verifier: name, model }: Verdict) =>
      name === verifier.name ? model === verifier.model.name : rank(name) > rank(verifier.name);
    if (verdicts.some(isSettled)) return false;
    if (verifier.name !== "sonnet") return true;
    const isDoubted = verdicts.length === 0 || verdicts.some(({ finding }) => finding !== "supported");
    return isDoubted || this.#isImportant(item);
  }

  #isImportant({ section, text }: Case): boolean {
    const isInterface =
      section === wordingFor(this.run.settings.wiki.language).interface || PUBLIC_INTERFACE.test(section);
    return section === "" || isInterface || SECURITY.test(`${section} ${text}`);
  }
}
