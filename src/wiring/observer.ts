// Shows a file that is being linked to the frameworks that apply to it.
import { Op, Use } from "../languages/code.ts";
import { FILE_KEY } from "../languages/facts.ts";
import { manifestListing } from "../languages/keys.ts";
import type { Memo } from "../languages/linking/memo.ts";
import type { Resolver, SourceFile } from "../languages/linking/model.ts";
import { folderOf } from "../languages/linking/project.ts";
import { isClass, isFunction, isVariable } from "../languages/linking/values.ts";
import { familyOf } from "../languages/traits.ts";
import type { NamedUse } from "./findings.ts";
import type { Offers } from "./offers.ts";
import { appliesEverywhere, hasAny, type Match, type Rules, rulesAmong, rulesOf, UNITS } from "./rules.ts";
import { CodeFile } from "./toolkit/code-file.ts";
import { Declaration } from "./toolkit/declaration.ts";
import { Found, newReport, type Report } from "./toolkit/found.ts";
import { followRouters } from "./toolkit/routers.ts";
import type { Context, RouterWords, Term } from "./toolkit/term.ts";
import { textOf } from "./toolkit/text.ts";
import { Wrappers } from "./wrappers.ts";

const DEEPEST_SETTING = 3;
const NO_RULES = rulesAmong([]);

const familyRules = (file: SourceFile) => rulesOf(familyOf(file.language));

export class Observer implements Context {
  private readonly dependencies = new Map<string, Memo<string[]>>();
  private readonly applying = new Map<SourceFile, Memo<Rules>>();
  private readonly wrappers: Wrappers;
  private settingsAsked = 0;

  constructor(
    readonly resolver: Resolver,
    readonly offers: Offers,
  ) {
    this.wrappers = new Wrappers(
      resolver,
      (term) => this.rulesFor(term).some((rule) => !rule.takesAnyName),
      (term, found) => this.show(term, found),
    );
  }

  observe(file: SourceFile, leftOut?: ReadonlySet<number>): Report {
    const code = new CodeFile(this, file);
    const report = newReport(file.path, file.facts, (term) => code.placeOf(term));
    const rules = this.rulesIn(file);
    const { uses, expressions, symbols } = file.code;
    const annotations = new Set(symbols.flatMap(({ decorators }) => decorators ?? []));
    for (let at = 0; at < uses.length; at += 4) {
      if (leftOut?.has(uses[at + 2] ?? -1)) continue;
      const [use, id = 0] = [uses[at], uses[at + 1]];
      const op = expressions[id]?.[0];
      const isShown = use === Use.references ? op === Op.member : use === Use.calls || use === Use.observed;
      if (!isShown || op === Op.tuple || op === Op.named || annotations.has(id)) continue;
      const term = code.term(id);
      const found = new Found(report, file.facts.definitions[uses[at + 2] ?? -1]?.key ?? FILE_KEY, uses[at + 3] ?? 1);
      if (op === Op.string || op === Op.template) showString(term, found, rules);
      else this.show(term, found, rules);
    }
    const top = new Found(report, FILE_KEY, 1);
    for (const declaration of code.declarations) this.showDeclaration(declaration, top, rules);
    for (const unit of rules.units) unit.file?.(code, top);
    const marks = file.code.marks ?? [];
    const mayRoute = rules.units.some(({ routers, name }) => routers && marks.includes(name));
    if (mayRoute || report.findings.some(({ kind }) => kind === "route" || kind === "mount")) followRouters(code, top);
    return report;
  }

  routerWords(file: SourceFile): RouterWords[] {
    return familyRules(file).routers;
  }

  /** Asks the frameworks' own rules, so that each way to read a setting is written once. */
  settingReadBy(term: Term): NamedUse | undefined {
    if (this.settingsAsked === DEEPEST_SETTING) return undefined;
    const rules = this.rulesFor(term).filter(({ unit }) => !unit.isFallback);
    const field = term.symbol;
    if (rules.length === 0 && !(field && isVariable(field))) return undefined;
    const report = newReport(term.file.path, term.file.facts);
    const found = new Found(report, FILE_KEY, 1);
    this.settingsAsked++;
    try {
      for (const { entry } of rules) entry(term, found);
      if (field && isVariable(field)) this.showAnnotations(new Declaration(this, field), () => found);
    } finally {
      this.settingsAsked--;
    }
    return report.findings
      .filter((finding) => finding.kind === "named")
      .find(({ relation, thing }) => relation === "reads" && (thing === "env" || thing === "config"));
  }

  private rulesFor(term: Term, rules = this.rulesIn(term.file)): Match<(term: Term, found: Found) => void>[] {
    if (term.isCall) return rules.calls(term.name);
    const { owner } = term;
    return owner ? rules.members(owner.name) : [];
  }

  /** The frameworks that know the name come first, then the function's own body, then those that go by shape. */
  private show(term: Term, found: Found, among?: Rules): void {
    const rules = this.rulesFor(term, among);
    for (const { entry, takesAnyName } of rules) if (takesAnyName && !term.frame) entry(term, found);
    const before = found.count;
    for (const { unit, entry, takesAnyName } of rules) if (!takesAnyName && !unit.isFallback) entry(term, found);
    if (term.isCall && !found.hasClaimed(before)) this.wrappers.follow(term, found);
    for (const { unit, entry, takesAnyName } of rules)
      if (unit.isFallback && !takesAnyName && !found.hasClaimed(before)) entry(term, found);
  }

  private showDeclaration(declaration: Declaration, top: Found, rules: Rules): void {
    const { symbol } = declaration;
    this.showAnnotations(declaration, () => top.at(declaration));
    if (isFunction(symbol) || !isClass(symbol)) return;
    for (const { entry } of new Set(["", ...declaration.baseNames].flatMap(rules.classes)))
      entry(declaration, top.at(declaration));
  }

  private showAnnotations(declaration: Declaration, found: () => Found): void {
    for (const annotation of declaration.annotations) {
      for (const { entry } of this.rulesIn(annotation.file).annotations(annotation.name))
        entry(annotation, declaration, found());
    }
  }

  /** Those of the frameworks that apply to the file. */
  private rulesIn(file: SourceFile): Rules {
    const { project } = this.resolver;
    return project.tracker.remember(this.applying, file, NO_RULES, () => {
      const named = new Set([...project.marksOf(file), ...this.requiredIn(folderOf(file.path))]);
      return rulesAmong(
        familyRules(file).units.filter(
          (unit) => named.has(unit.name) || appliesEverywhere(unit) || unit.appliesTo.files?.test(file.path),
        ),
      );
    });
  }

  /** The names of the frameworks that the manifests in and above a folder require. */
  private requiredIn(folder: string): string[] {
    const { project } = this.resolver;
    return project.tracker.remember(this.dependencies, folder, [], () => {
      const own = project.listed(manifestListing(folder)).flatMap((path) => project.manifest(path)?.dependencies ?? []);
      const names = own.map(({ name }) => name);
      const units = names.length > 0 ? UNITS.filter(({ appliesTo }) => hasAny(names, appliesTo.dependencies)) : [];
      return [...units.map(({ name }) => name), ...(folderOf(folder) ? this.requiredIn(folderOf(folder)) : [])];
    });
  }
}

function showString(term: Term, found: Found, { units }: Rules): void {
  const text = textOf(term);
  for (const { strings } of units) if (strings?.matching.test(text)) strings.rule(term, found);
}
