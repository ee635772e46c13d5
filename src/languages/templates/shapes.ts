// A template seldom says what type a value has, and the code that renders it often hides that behind a map or a library.
// The attributes that it asks of the value then tell: only `Invoice` has `dueDate`, `total` and `customer`.
import { isTest } from "../../base/file-roles.ts";
import { Meaning } from "../code.ts";
import { closest } from "../linking/conventions.ts";
import type { Instance, LinkedSymbol, Resolver, SourceFile, Values } from "../linking/model.ts";
import { isClass, NOTHING } from "../linking/values.ts";
import { familyOf } from "../traits.ts";

/** A name that more types have says nothing about any of them. */
const MOST_DECLARERS = 16;
/** Up to this many types that fit equally well are each possible. */
const MOST_TIES = 3;
/** Of two words or more. One word, such as `title`, may as well be a library's or a key of a map. */
const COMPOUND = /[a-z][A-Z]|[a-z]_[a-z]/;
/** A library's form has the fields of the model that it edits, and is not that model. */
const FORM = /form$/i;

interface Shape {
  /** The name that the value goes by. */
  hint: string;
  names: string[];
  spellingsOf(name: string): string[];
}

const plain = (name: string) => name.replace(/[^\p{L}\d]/gu, "").toLowerCase();

export function typesShapedLike({ hint, names, spellingsOf }: Shape, file: SourceFile, resolver: Resolver): Values {
  const isVisible = (type: LinkedSymbol) =>
    familyOf(type.file.language) === familyOf(file.language) &&
    !isTest(type.file.path.slice(type.file.path.indexOf("/") + 1));
  const declarers = names.map((name) =>
    [name, ...spellingsOf(name).slice(0, 2)]
      .flatMap((spelling) => resolver.project.scopesDeclaring(spelling, file))
      .filter(({ data }) => data.kind !== "namespace")
      .flatMap((scope) => (scope.owner ? [scope.owner] : typesIn(resolver.self(scope))))
      .filter(
        (type) => isClass(type) && !type.anonymous && isVisible(type) && (!FORM.test(hint) || FORM.test(type.name)),
      ),
  );
  const isHinted = (type: LinkedSymbol) => plain(type.name) === plain(hint);
  const candidates = new Set(
    declarers.flatMap((types) => (types.length > MOST_DECLARERS ? types.filter(isHinted) : types)),
  );
  const scored = [...candidates].map((symbol) => {
    const type: Instance = { kind: "instance", symbol };
    const has = (name: string) =>
      [name, ...spellingsOf(name)].some((other) => resolver.ownMember(type, other, Meaning.any));
    const found = names.filter(has);
    if (isHinted(symbol)) return { type, score: found.length + 1 };
    const isEnough =
      found.length * 2 >= names.length && (found.length > 1 || (names.length === 1 && COMPOUND.test(found.join())));
    return { type, score: isEnough ? found.length : 0 };
  });
  const best = Math.max(1, ...scored.map(({ score }) => score));
  const tied = scored.filter(({ score }) => score === best).map(({ type }) => type);
  const nearest =
    new Set(tied.map(({ symbol }) => symbol.name)).size === 1
      ? closest(tied, file.path, ({ symbol }) => symbol.file.path)
      : tied;
  return nearest.length > MOST_TIES ? NOTHING : nearest;
}

const typesIn = (values: Values): LinkedSymbol[] =>
  values.flatMap((value) => (value.kind === "instance" ? [value.symbol] : []));
