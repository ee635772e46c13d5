// Names routers so that the findings of different files meet: by the variable, parameter or function that holds them.
import { type ExpressionId, Op } from "../../languages/code.ts";
import type { LinkedSymbol, SourceFile } from "../../languages/linking/model.ts";
import { folderOf } from "../../languages/linking/project.ts";
import { isFunction, isVariable } from "../../languages/linking/values.ts";
import { familyOf } from "../../languages/traits.ts";
import type { RouterId } from "../findings.ts";
import { ROUTER_METHODS } from "./calls.ts";
import type { Term } from "./term.ts";

/** Calls that give their receiver again, beside those that add routes to it. */
const KEEPS_ROUTER =
  /^(With\w*|Use|Subrouter|Require\w+|Allow\w+|Add\w*Filter|Has\w*Version|routes|middleware|layer|route_layer|with_state|fallback|clone|withTypeProvider|onError|notFound)$/;
const LONGEST_CHAIN = 500;

export const routerIn = (path: string, key: number): RouterId => `${path}#${key}`;
export const heldBy = ({ file, key }: LinkedSymbol): RouterId => routerIn(file.path, key);
export const passedTo = (owner: LinkedSymbol, position: number): RouterId => `${heldBy(owner)}@${position}`;
export const madeBy = ({ file, id }: Term): RouterId => `${file.path}@${id}`;

/** Whether a call gives a new router that lies under its receiver. */
export function makesGroup(call: Term): boolean {
  const { name, args, file } = call;
  if (familyOf(file.language) === "typescript" && name === "route") return args.length === 1;
  return ROUTER_METHODS[familyOf(file.language)]?.get(name) === "group";
}

/** The start of a chain such as `Router().use(a).get(b)`. */
export function startOfChain(term: Term): Term {
  const methods = ROUTER_METHODS[familyOf(term.file.language)];
  let start = term;
  for (let step = 0; step < LONGEST_CHAIN; step++) {
    const { expression, name, receiver } = start;
    if (expression[0] === Op.operator) start = start.at(expression[2]);
    else if (expression[0] === Op.union) start = start.at(expression[1]);
    else if (start.isCall && receiver && !makesGroup(start) && (methods?.has(name) || KEEPS_ROUTER.test(name)))
      start = receiver;
    else break;
  }
  return start;
}

/** Whether a function is the framework's own way to make a router, when the framework is indexed too. */
function isConstructor(call: Term, callee: LinkedSymbol): boolean {
  return call.values.some(
    (made) =>
      made.kind === "instance" &&
      /^(Mux|Engine|Router)$/.test(made.symbol.name) &&
      folderOf(made.symbol.file.path) === folderOf(callee.file.path),
  );
}

/** For expressions of the file that is being linked. */
export class RouterIds {
  private typedParameters: Map<ExpressionId, RouterId> | undefined;

  constructor(private readonly file: SourceFile) {}

  of(term: Term): RouterId {
    const start = startOfChain(term);
    const { expression } = start;
    if (expression[0] === Op.parameter) return passedTo(this.file.symbol(expression[1]), expression[2]);
    if (expression[0] === Op.instance) return this.typedParameter(start.id) ?? madeBy(start);
    const holder = start.isCall ? start.callee.symbol : start.symbol;
    const holds =
      holder &&
      (start.isCall ? isFunction(holder) && !makesGroup(start) && !isConstructor(start, holder) : isVariable(holder));
    return holds ? heldBy(holder) : madeBy(start);
  }

  private typedParameter(id: ExpressionId): RouterId | undefined {
    const { file } = this;
    this.typedParameters ??= new Map(
      file.code.symbols.flatMap(({ parameters = [] }, index) =>
        parameters.map((type, position) => [type, passedTo(file.symbol(index), position)]),
      ),
    );
    return this.typedParameters.get(id);
  }
}
