// Classes that annotations map, as JPA and its kin in other languages do.
import { snakeCase } from "../../../base/words.ts";
import { Flag } from "../../../languages/code.ts";
import type { SqlUse } from "../../sql/uses.ts";
import { Declaration } from "../declaration.ts";
import type { Found } from "../found.ts";
import type { Term } from "../term.ts";
import { classOf, type Model, mapClasses, offeredTerm, spelled } from "./models.ts";
import { report } from "./report.ts";
import { MODEL } from "./topics.ts";

/** The name that an annotation gives, as its first argument or as an option. */
export function nameGivenBy(annotation: Term | undefined): string | undefined {
  return spelled(
    annotation?.option("name", "tableName", "fieldName", "field", "value") ?? annotation?.args[0],
  )?.replace(/["`]/g, "");
}

/** For `annotations`. */
export function declareJoinTable(annotation: Term, _field: Declaration, found: Found): void {
  const table = nameGivenBy(annotation);
  if (!table) return;
  report(found, { relation: "declares", table });
  for (const join of ["joinColumns", "inverseJoinColumns"].flatMap((key) => annotation.option(key)?.items ?? []))
    report(found, { relation: "declares", table, column: nameGivenBy(join) ?? "" });
}

interface Annotations {
  entity: RegExp;
  /** If set, a field has a column only with one of these. */
  column?: RegExp;
}

export function mapEntities({ entity, column }: Annotations) {
  const table = (type: Declaration): string | undefined => {
    if (!type.annotation(entity)) return undefined;
    const root = type.lineage.findLast((one) => one.annotation(entity)) ?? type;
    const strategy = root.annotation(/^(Inheritance|InheritanceType|TableInheritance)$/);
    const isApart = strategy?.parts.some((part) =>
      /JOINED|PER_CLASS/.test(`${(strategy.option("strategy") ?? part).name} ${spelled(part)}`),
    );
    const holder = isApart || type.annotation(/^Table$/) || (column && !strategy) ? type : root;
    return (
      nameGivenBy(holder.annotation(/^Table$/)) ?? nameGivenBy(holder.annotation(entity)) ?? snakeCase(holder.name)
    );
  };
  return mapClasses({
    table,
    column(field) {
      const join = field.annotation(/^JoinColumn$/);
      if (field.symbol.flags & Flag.static || field.symbol.kind === "constant") return undefined;
      if (field.annotation(/^(Transient|Ignore|\w+ToMany|ElementCollection|Embedded\w*|Formula)$/)) return undefined;
      if (field.annotation(/^ManyToOne$/) ?? field.annotation(/^OneToOne$/)) {
        const oneToOne = field.annotation(/^OneToOne$/);
        const isInverse = oneToOne?.option("mappedBy") || (oneToOne && column && !join);
        return isInverse ? undefined : (nameGivenBy(join) ?? `${snakeCase(field.name)}_id`);
      }
      const own = field.annotation(column ?? /^Column(Info)?$/);
      if (!own && (column || (field.owner && !field.owner.annotation(/^(Entity|MappedSuperclass|Table)$/))))
        return undefined;
      // The first argument of TypeORM's `@Column("text")` is a type.
      return (column ? spelled(own?.option("name", "fieldName", "field")) : nameGivenBy(own)) ?? snakeCase(field.name);
    },
    target: (field) => classOf(field.annotation(/^\w+To(One|Many)$/)?.option("targetEntity")),
  });
}

export function classNamed(near: Term | Declaration, name: string): Declaration | undefined {
  const file = near instanceof Declaration ? near.symbol.file : near.file;
  const symbol = offeredTerm(near.context, file, MODEL, name)?.symbol;
  return symbol && new Declaration(near.context, symbol);
}

/** The uses of a query that names classes and fields, as JPQL does. */
export function inTablesOf(uses: readonly SqlUse[], modelNamed: (name: string) => Model | undefined): SqlUse[] {
  return uses.flatMap((use) => {
    const model = /^[A-Z]/.test(use.table) ? modelNamed(use.table) : undefined;
    if (!model) return use;
    const column = use.column && model.column?.(use.column);
    return use.column && !column ? [] : { ...use, table: model.table, column };
  });
}

export const JPA = mapEntities({ entity: /^(Entity|Table)$/ });
export const DOCTRINE = mapEntities({ entity: /^Entity$/, column: /^Column$/ });
