// Rules for the code that a framework calls.
import { isClass, isFunction } from "../../languages/linking/values.ts";
import type { Declaration } from "./declaration.ts";
import type { Found } from "./found.ts";
import { isRouter } from "./routers.ts";
import type { Term } from "./term.ts";

/** For `annotations`. */
export function annotatedEntry({ name, receiver, file }: Term, on: Declaration, found: Found): void {
  const isMethodOfObject = file.language.name === "python" && receiver?.name;
  const written = isMethodOfObject ? `${receiver.name}.${name}` : name;
  found.entry(on, file.language.name === "csharp" ? `[${written}]` : `@${written}`);
}

/** For `classes`: the framework calls these methods, or with none given, makes the class. */
export function calledAs(role: string, methods?: string) {
  const names = new RegExp(`^(${methods})$`);
  return (type: Declaration, found: Found): void => {
    if (!methods) found.entry(type, role);
    for (const [, method] of methods ? type.methodsNamed((name) => names.test(name)) : [])
      if (method.symbol.file === type.symbol.file) found.entry(method, role);
  };
}

/** For `calls`: the framework calls the functions and makes the classes that the call is given, or these options. */
export function passedAs(role: string, ...options: string[]) {
  return (call: Term, found: Found): void => {
    const given =
      options.length > 0
        ? call.options.filter(([name]) => options.includes(name)).map(([, value]) => value)
        : [...call.args, ...call.typeArguments];
    for (const term of given.flatMap(({ items }) => items)) {
      const target = term.target();
      if (target && (isFunction(target) || isClass(target)) && !isRouter(term)) found.entry(term, role);
    }
  };
}
