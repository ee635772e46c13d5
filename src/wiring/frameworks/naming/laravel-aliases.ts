// The middleware and the Artisan commands that Laravel's code names by an alias, a signature or a class.
import { type ExpressionId, Meaning, UNKNOWN } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { addCall, callsOf, entriesOf, itemsOf, nameOf, resultsOf, stringOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { classesOf, wholeNameOf } from "../../toolkit/php-drafts.ts";

const MIDDLEWARE = "laravel middleware";
const COMMANDS = "laravel command";

const handlerIn = (builder: Builder, type: ExpressionId) =>
  builder.member(builder.instance(type), "handle", Meaning.function);

function mark(builder: Builder): void {
  const aliases = callsOf(builder, /^alias$/).map(({ args }) => args[0]);
  for (const { symbol, members } of classesOf(builder)) {
    aliases.push(...["$routeMiddleware", "$middlewareAliases"].flatMap((name) => resultsOf(members.get(name))));
    const signature = stringOf(builder, resultsOf(members.get("$signature"))[0])?.match(/[\w:-]+/)?.[0];
    if (signature) builder.offer(COMMANDS, signature, handlerIn(builder, symbol.expression));
  }
  for (const [alias, type] of entriesOf(builder, ...aliases))
    builder.offer(MIDDLEWARE, alias, handlerIn(builder, type));

  for (const call of callsOf(builder, /^(middleware|command|call|callSilently|queue|artisan)$/)) {
    const isMiddleware = call.name === "middleware";
    if (call.name === "command" && nameOf(builder, call.receiver) === "Artisan") continue;
    for (const given of isMiddleware ? call.args.flatMap((id) => itemsOf(builder, id)) : [call.args[0] ?? UNKNOWN]) {
      const name = stringOf(builder, given)?.match(isMiddleware ? /^[^:]+/ : /^[\w:-]+/)?.[0];
      if (name) addCall(builder, builder.provided(isMiddleware ? MIDDLEWARE : COMMANDS, name), call);
      else if (/\.(Middleware|Commands)\./.test(wholeNameOf(builder, given)))
        addCall(builder, handlerIn(builder, given), call);
    }
  }
}

export const laravelAliases: NamingUnit = { marks: { php: mark } };
