// Follows which assignments to a local can reach the point that is being read.
//
//     shape = Circle()
//     if wide: shape = Oval()
//     shape.area()                 is a call on a Circle or an Oval
import type { ExpressionId } from "../code.ts";
import type { Assignment, Branch, Local, ScopeDraft } from "./drafts.ts";

const MOST_ASSIGNMENTS_SEARCHED = 32;

export class Branches {
  current: Branch = { parent: undefined, choice: undefined, open: true, exits: false };

  /** Code that may not run. Pass the same object for the arms of one `if` or `switch`. */
  open(choice?: object): void {
    this.current = { parent: this.current, choice, open: true, exits: false };
  }

  /** Tells whether the branch ended in an exit. */
  close(): boolean {
    const closed = this.current;
    if (!closed.parent) return false;
    closed.open = false;
    this.current = closed.parent;
    return closed.exits;
  }

  closeUpTo(outer: Branch): void {
    while (this.current !== outer && this.current.parent) this.close();
  }

  /** Notes a `return` or `throw` in this scope. One that ends a function's own body cuts off nothing. */
  exit(scope: ScopeDraft): void {
    if (this.current.parent !== branchAroundFunction(scope)) this.current.exits = true;
  }

  /** The values that a local may hold here. */
  reaching(local: Local): ExpressionId[] {
    const values: ExpressionId[] = [];
    const last = local.assignments.length - 1;
    for (let at = last; at >= 0 && at > last - MOST_ASSIGNMENTS_SEARCHED; at--) {
      const { value, branch, narrows } = local.assignments[at] as Assignment;
      if (narrows) {
        if (branch.open) return [...values, value];
      } else if (local.declared !== undefined) {
        if (branch.open || this.follows(branch)) break;
      } else if (branch.open) return [...values, value];
      else if (this.follows(branch)) values.push(value);
    }
    return local.declared === undefined ? values : [local.declared];
  }

  /** Whether control can come here from a closed branch: it neither exits, nor is another arm of the same choice. */
  private follows(closed: Branch): boolean {
    let outermost = closed;
    for (let branch: Branch | undefined = closed; branch && !branch.open; branch = branch.parent) {
      if (branch.exits) return false;
      outermost = branch;
    }
    if (!outermost.choice) return true;
    for (let branch: Branch | undefined = this.current; branch; branch = branch.parent) {
      if (branch.choice === outermost.choice) return false;
    }
    return true;
  }
}

function branchAroundFunction(inner: ScopeDraft): Branch | undefined {
  let scope = inner;
  while (scope.parent && scope.parent.symbol === scope.symbol) scope = scope.parent;
  return scope.parent && scope.outerBranch;
}
