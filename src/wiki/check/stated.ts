import type { MarkedClaim } from "./mentions.ts";

export type RelationKind = "calls" | "delegates" | "extends" | "depends" | "imports" | "uses";

/** A relation that a claim states outright. `from` is undefined where the claim speaks of its page's module. */
export interface Relation {
  kind: RelationKind;
  from?: string;
  to: string;
}

interface Verbs {
  active: string;
  passive: string;
  /** Korean and Japanese, where the verb comes last. */
  final: string;
  chinese: string;
}

const VERBS: Record<RelationKind, Verbs> = {
  calls: {
    active: "calls(?: into)?|invokes|instantiates|makes a call to",
    passive: "(?:called|invoked) (?:by|from)",
    final: "호출|呼び出|呼ぶ",
    chinese: "调用|呼叫",
  },
  delegates: { active: "delegates to|hands off to", passive: "wrapped by", final: "위임|委譲", chinese: "委托给" },
  extends: {
    active: "extends|implements|subclasses|(?:inherits|derives) from|is a subclass of",
    passive: "(?:extended|subclassed) by|(?:the|a) (?:base class|superclass|parent class) of",
    final: "상속|継承",
    chinese: "继承",
  },
  depends: { active: "depends (?:up)?on|relies on", passive: "a dependency of", final: "의존|依存", chinese: "依赖" },
  imports: { active: "imports(?: from)?", passive: "imported by", final: "임포트|インポート", chinese: "导入" },
  uses: {
    active: "uses|makes use of|(?:builds|is built) (?:on top of|(?:up)?on)",
    passive: "used by",
    final: "사용|使用",
    chinese: "使用",
  },
};

const NAME = "⟦\\d+⟧";
const NOUN = "(?: (?:function|method|class|interface|module|package|file|folder|repository|helper))?";
const ADVERBS = "(?: (?:first|then|also|always|only|in turn|\\w+ly))*";
const ONE = `(?:the )?${NAME}(?!['’]s)${NOUN}`;
/** In "calls a, and b fails", b is no object: a list has to end where the clause does. */
const OBJECTS = `(${ONE}(?:(?:(?:,|,? and(?: then)?) ${ONE})+(?=[.,;]?$|[.;]| (?:to|in|for|with|before|after|when|on|if)\\b))?)`;
const THIS_MODULE = "[Tt]h(?:is|e) (?:module|package|folder|repository)";
const HEDGE =
  /\b(?:not|never|no longer|used to|without|indirectly|transitively|eventually|ultimately|via|through)\b|n't|않|간접|없이|ない|ません|間接|不|没有|间接/;
/** In "a is set by calling b" and "a lets you start by calling b", it is not a that calls. */
const OTHER_ACTOR = "is|are|be|gets?|lets|allows|enables|requires|expects|supports|you|users?|callers?";
const BY_CALLING = new RegExp(
  `^(?:The )?(${NAME})${NOUN} (?:(?!\\b(?:which|that|who|when|if|where|${OTHER_ACTOR})\\b).)*? by (?:calling|invoking) ${OBJECTS}`,
  "g",
);
const AFTER_PREPOSITION = /\b(?:of|in|to|for|around|with|from|by|on|than|like|as|inside) (?:the |an? )?$/i;

/** Only plain statements are taken: a wrong guess at a sentence's grammar would condemn a true claim. */
export function relationsIn({ mentions, marked }: MarkedClaim): Relation[] {
  const names = (text = "") => [...text.matchAll(/⟦(\d+)⟧/g)].map(([, index]) => mentions[Number(index)]?.text ?? "");
  const relations: Relation[] = [];
  for (const [kind, verbs] of Object.entries(VERBS) as [RelationKind, Verbs][]) {
    const add = (from: string | undefined, to: string | undefined) => {
      const sources = from === undefined ? [undefined] : names(from);
      for (const source of sources) for (const target of names(to)) relations.push({ kind, from: source, to: target });
    };
    for (const clause of marked
      .split(/; |\. (?=[A-Z⟦])|, (?:but|while|whereas) /)
      .filter((part) => !HEDGE.test(part))) {
      const each = (pattern: string) => clause.matchAll(new RegExp(pattern, "g"));
      for (const match of each(
        `(?:(${NAME})${NOUN}|${THIS_MODULE})(?:,? which)?${ADVERBS} (?:${verbs.active}) ${OBJECTS}`,
      )) {
        const before = clause.slice(0, match.index);
        const owned = new RegExp(`(${NAME})${NOUN} (?:of|in|on|from) (?:the )?$`).exec(before)?.[1];
        if (owned || !AFTER_PREPOSITION.test(before)) add(owned ?? match[1], match[2]);
      }
      const sharedSubject = `^(?:The )?(${NAME})${NOUN} (?:(?!\\b(?:which|that|who|when|if|where)\\b).)*?(?:,| and| then)${ADVERBS}`;
      for (const [, from, to] of each(`${sharedSubject} (?:${verbs.active}) ${OBJECTS}`)) add(from, to);
      for (const [, to, from] of each(`^(?:The )?(${NAME})${NOUN} is${ADVERBS} (?:${verbs.passive}) ${OBJECTS}`))
        add(from, to);
      if (kind === "calls") for (const [, from, to] of clause.matchAll(BY_CALLING)) add(from, to);
      const finalVerb = `(${NAME}) ?(?:함수|메서드|클래스|모듈|関数|メソッド|クラス|モジュール)?[은는이가はが]、? ?(${NAME}) ?(?:함수|메서드|클래스|모듈|関数|メソッド|クラス|モジュール)?[을를에をに] ?(?:${verbs.final})(?!되|된|され)`;
      for (const [, from, to] of each(finalVerb)) add(from, to);
      for (const [, from, to] of each(`(${NAME}) ?(?:函数|方法|类|模块)?会?(?:${verbs.chinese})[了于自]? ?(${NAME})`))
        add(from, to);
    }
  }
  return relations;
}
