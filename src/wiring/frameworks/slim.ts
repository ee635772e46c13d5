import { ANY_METHOD } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { callsAround } from "../toolkit/code-file.ts";
import { withOptionalParts } from "../toolkit/optional-parts.ts";
import { callableOf } from "../toolkit/php-callables.ts";
import { chainedText } from "../toolkit/routers.ts";
import { methodNamed, methodsOf, textOf } from "../toolkit/text.ts";

const VERBS = "get|post|put|patch|delete|options|any|map";
/** A parameter's pattern may have brackets of its own. */
const PATTERN = /\{(\w+):(?:[^{}]|\{[^{}]*\})*\}/g;
const OPTIONAL_PART = /\[(.*)\]$/;

export const slim = defineFramework({
  appliesTo: { family: "php", imports: ["Slim"], dependencies: ["slim/slim"] },
  handlers: {
    [VERBS]: ({ label, argumentCount }) => argumentCount > 1 && (label === "" || Boolean(label?.startsWith("/"))),
  },
  blocks: "group",
  calls: {
    [VERBS]: (call, found) => {
      const [written, action] = call.name === "map" ? call.args.slice(1) : call.args;
      const handler = callableOf(action);
      const whole = [
        ...callsAround(call)
          .map(({ args }) => args[0])
          .reverse(),
        written,
      ]
        .map(textOf)
        .join("");
      if (!handler || !/^\[?\//.test(whole)) return;
      const name = chainedText(call, "setName");
      for (const method of call.name === "map" ? methodsOf(call.args[0]) : [methodNamed(call.name) ?? ANY_METHOD]) {
        for (const [at, path] of withOptionalParts(whole.replace(PATTERN, "{$1}"), OPTIONAL_PART).entries())
          found.route({ method, path, handler, name: at === 0 ? name : undefined });
      }
    },
    "(full|relative)?[uU]rlFor|pathFor": ({ name, args }, found) => found.link(args[name === "fullUrlFor" ? 1 : 0]),
  },
});
