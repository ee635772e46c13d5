// Fits what an intent has gathered into a budget. Each item has a value and a few forms, from its briefest to its
// fullest. A step either lets an item in, at its briefest, or gives one that is in its next form; each further step of
// an item is worth less. The most valuable step that still fits is taken, again and again, unless it costs more tokens
// than it is worth. What a pack adds around its sections is known only once it is assembled, so one that comes out too
// large is made again with less room.
import { breathe } from "../base/breathe.ts";
import { countTokens } from "../base/tokens.ts";
import type { Call, Form, Item, Plan } from "./plan.ts";

export interface Section {
  item: Item;
  form: Form;
}

export interface Pack {
  sections: Section[];
  files: string[];
  omitted: (Call & { title: string })[];
  truncated: boolean;
}

export interface Budget {
  maxTokens: number;
  /** The exact size of the answer that a pack makes. */
  sizeOf(pack: Pack): number;
  /** What gets all that `omitted` has no room to name. */
  rest: Call;
}

/** Each step to a fuller form is worth this much of the step before. */
const FULLER = 0.75;
/** The shares of the budget that the lists beside the sections may take. */
const OMITTED_SHARE = 0.08;
const FILES_SHARE = 0.15;
const MAX_OMITTED_TOKENS = 300;
const MAX_FILES = 30;
const MAX_LINE_CHARS = 400;
/** Shorter lines are alike by chance. */
const MIN_REPEAT_CHARS = 40;
const SMALLEST_SECTION = 40;

export async function fit(plan: Plan, budget: Budget): Promise<Pack> {
  const { maxTokens, sizeOf } = budget;
  const files = within(maxTokens * FILES_SHARE, [...new Set(plan.files)].slice(0, MAX_FILES));
  const forms = new Forms();
  let room = maxTokens - sizeOf({ sections: [], files, omitted: [], truncated: true });
  for (let attempt = 0; ; attempt++) {
    const pack = assemble(plan, await choose(plan, forms, room), forms, files, budget);
    const excess = sizeOf(pack) - maxTokens;
    if (excess <= 0 || room <= 0) return pack;
    room -= excess + attempt * attempt * 20;
  }
}

/** The forms of items and their sizes, each worked out once. */
class Forms {
  readonly #forms = new Map<Item, Form[]>();
  readonly #sizes = new Map<Form, number>();

  of(item: Item): Form[] {
    const forms = this.#forms.get(item) ?? item.forms().filter(({ lines }) => lines.length > 0);
    this.#forms.set(item, forms);
    return forms;
  }

  isKnownEmpty(item: Item): boolean {
    return this.#forms.get(item)?.length === 0;
  }

  /** Anything over `limit` may stand for a form that is plainly too large. */
  size({ kind, title }: Item, form: Form | undefined, limit = Infinity): number {
    if (!form) return 0;
    if (form.lines.length > limit) return Infinity;
    const text = () => JSON.stringify({ kind, title, at: form.at, content: form.lines.map(clipped).join("\n") });
    const size = this.#sizes.get(form) ?? countTokens(text());
    this.#sizes.set(form, size);
    return size;
  }
}

/** The index of the form that each chosen item gets. */
async function choose({ items, price = 0 }: Plan, forms: Forms, tokens: number): Promise<Map<Item, number>> {
  const levels = new Map<Item, number>();
  const cited = new Set<string>();
  const steps = items.map((item) => ({ item, level: 0, value: item.value }));
  for (let room = tokens; steps.length > 0 && room > 0; ) {
    await breathe();
    const step = steps.reduce((best, other) => (other.value > best.value ? other : best));
    const { item, level } = step;
    const all = level > 0 || room >= SMALLEST_SECTION ? forms.of(item) : [];
    const form = all[level];
    const held = forms.size(item, all[level - 1]);
    const uncited = form?.evidence.filter((entry) => !cited.has(entry)) ?? [];
    const cost = forms.size(item, form, room + held) - held + countTokens(uncited.join('","'));
    if (!form || cost > room || cost * price > step.value) {
      steps.splice(steps.indexOf(step), 1);
      continue;
    }
    room -= cost;
    for (const entry of uncited) cited.add(entry);
    levels.set(item, level);
    step.level++;
    step.value *= FULLER;
  }
  return levels;
}

function assemble(plan: Plan, levels: Map<Item, number>, forms: Forms, files: string[], budget: Budget): Pack {
  const said = new Set<string>();
  const sections = plan.items.flatMap((item) => {
    const form = levels.has(item) ? forms.of(item)[levels.get(item) ?? 0] : undefined;
    const fresh = form && withoutRepeats(item, form, said);
    return fresh?.lines.some((line) => line.trim()) ? { item, form: fresh } : [];
  });
  const isWhole = (item: Item) =>
    forms.isKnownEmpty(item) || (levels.has(item) && !item.isPartial && levels.get(item) === forms.of(item).length - 1);
  const cut = plan.items.filter((item) => !isWhole(item)).sort((a, b) => b.value - a.value);
  const entries = new Map(cut.flatMap(({ title, call }) => (call ? [[JSON.stringify(call), { title, ...call }]] : [])));
  const omitted = within(Math.min(MAX_OMITTED_TOKENS, budget.maxTokens * OMITTED_SHARE), [...entries.values()]);
  const unnamed = entries.size - omitted.length + cut.filter(({ call }) => !call).length;
  if (unnamed > 0) omitted.push({ title: `${unnamed} more ${unnamed === 1 ? "section" : "sections"}`, ...budget.rest });
  const isClipped = sections.some(({ form }) => form.lines.some((line) => line.length > MAX_LINE_CHARS));
  return { sections, files, omitted, truncated: cut.length > 0 || isClipped };
}

/** Pages repeat each other's sentences. Code is kept apart by its lines when it is gathered. */
function withoutRepeats({ kind }: Item, form: Form, said: Set<string>): Form {
  if (kind === "code" || kind === "flow") return { ...form, lines: form.lines.map(clipped) };
  // Two repositories may have the same stack or commands, and each has to say so.
  const mayRepeat = (line: string) =>
    line.length < MIN_REPEAT_CHARS || (kind === "wiki" && /^- \p{L}[\p{L} ]*: /u.test(line));
  const isFresh = form.lines.map((line) => mayRepeat(line) || !said.has(line));
  if (kind === "wiki") {
    for (let at = form.lines.length - 1, isEmpty = true; at >= 0; at--) {
      if (!form.lines[at]?.startsWith("## ")) isEmpty &&= !isFresh[at];
      else [isFresh[at], isEmpty] = [!isEmpty, true];
    }
  }
  for (const line of form.lines) said.add(line);
  const lines = form.lines.filter((_, index) => isFresh[index]);
  return {
    ...form,
    lines: kind === "graph" ? lines.map(clipped) : lines,
    tiers: form.tiers?.filter((_, index) => isFresh[index]),
  };
}

function clipped(line: string): string {
  return line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS).replace(/[\uD800-\uDBFF]$/, "")}…` : line;
}

/** As many of the first entries as fit. */
function within<Entry>(tokens: number, entries: readonly Entry[]): Entry[] {
  let room = tokens;
  const end = entries.findIndex((entry) => {
    room -= countTokens(JSON.stringify(entry));
    return room < 0;
  });
  return entries.slice(0, end < 0 ? undefined : end);
}
