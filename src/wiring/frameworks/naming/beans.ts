// Dependency injection on the JVM: what asks for a type uses the `@Bean` or `@Provides` method that makes one.
import { type ExpressionId, Flag, Use } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../../languages/reading/drafts.ts";
import { nameOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";

const MAKES = /^(Bean|Provides)$/;
const IS_MANAGED = /^(Component|Service|Repository|(Rest)?Controller|Configuration|Singleton|\w+Scoped)$/;
const IS_INJECTED = /^(Autowired|Inject|Resource)$/;
/** Their type arguments tell beans apart. */
const CONTAINER = /^(String|List|Set|Map|Function|Supplier|Consumer|Optional|Builder|Customizer|int|long|boolean|)$/;

function mark(builder: Builder): void {
  const has = ({ code }: SymbolDraft, name: RegExp) => code.decorators?.some((id) => name.test(nameOf(builder, id)));
  const typeOf = (value: ExpressionId | undefined) => [nameOf(builder, value)].filter((name) => !CONTAINER.test(name));
  const managed = new Set(builder.symbols.filter((symbol) => has(symbol, IS_MANAGED)).map(({ key }) => key));
  for (const symbol of builder.symbols) {
    const { definition, code, kind } = symbol;
    if (!definition) continue;
    const makes = has(symbol, MAKES);
    for (const type of makes ? typeOf(code.value) : []) builder.offer("bean", type, symbol.expression);
    const isPart =
      managed.has(definition.parent) &&
      !((code.flags ?? 0) & Flag.static) &&
      (kind === "constructor" || kind === "field");
    if (!makes && !isPart && !has(symbol, IS_INJECTED)) continue;
    for (const type of (kind === "field" ? [code.value] : (code.parameters ?? [])).flatMap(typeOf))
      builder.uses.push(Use.references, builder.provided("bean", type), symbol.index, definition.line);
  }
}

export const beans: NamingUnit = { marks: { jvm: mark } };
