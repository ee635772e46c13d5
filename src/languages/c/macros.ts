// A grammar cannot know what a macro stands for. These rules hide the uses that would break a declaration.
import { wordSet } from "../../base/words.ts";
import { type Edit, overwrite } from "./directives.ts";

const SPECIFIERS = wordSet(`const volatile static extern inline virtual explicit friend constexpr consteval typedef
  typename mutable register struct class union enum return else case goto new delete throw using namespace do`);
const STARTERS = wordSet(`void char short int long float double signed unsigned bool auto static extern inline virtual
  explicit friend constexpr typedef typename struct class union enum template using namespace public private protected
  operator return if for while switch ~`);
const ATTRIBUTES = wordSet("__attribute__ __declspec alignas _Alignas _Pragma __pragma");
const MACRO = /^_*[A-Z][A-Z\d_]{2,}$/;
const TOKEN = /\w+|::|->|\S/g;

const isWord = (token: string): boolean => /^[A-Za-z_]/.test(token);
const blankIf = (isHidden: boolean) => (isHidden ? "" : undefined);

/** `blocks` gives, by its start, the end of each `TEST(a, b)` before a body, which now reads as a function. */
export function hideMacros(code: string, isCpp: boolean): { code: string; blocks: Map<number, number> } {
  const hider = new MacroHider(code, isCpp);
  hider.run();
  return { code: overwrite(code, hider.edits), blocks: hider.blocks };
}

class MacroHider {
  readonly edits: Edit[] = [];
  readonly blocks = new Map<number, number>();
  private readonly tokens: string[] = [];
  private readonly starts: number[] = [];
  private readonly closers = new Map<number, number>();
  /** For each open brace: the name of its class, "" for a namespace, undefined for statements and values. */
  private readonly holders: (string | undefined)[] = [""];
  /** The tokens kept of the current declaration, without those in parentheses. */
  private head: string[] = [];
  private hasValue = false;

  constructor(
    private readonly code: string,
    private readonly isCpp: boolean,
  ) {
    const open: number[] = [];
    for (const { 0: token, index } of code.matchAll(TOKEN)) {
      if (token === "(") open.push(this.tokens.length);
      else if (token === ")") this.closers.set(open.pop() ?? -1, this.tokens.length);
      this.tokens.push(token);
      this.starts.push(index);
    }
  }

  run(): void {
    const { holders } = this;
    for (let at = 0; at < this.tokens.length; at++) {
      const token = this.token(at);
      const hiddenUntil = MACRO.test(token) || ATTRIBUTES.has(token) ? this.hide(at) : undefined;
      if (hiddenUntil === undefined) this.mendAround(at);
      if (hiddenUntil !== undefined) at = hiddenUntil;
      else if (token === "(" && this.declares) {
        at = this.closers.get(at) ?? at;
        this.head.push(")");
      } else if ("{};".includes(token) || (token === ":" && /^(public|private|protected)$/.test(this.previous))) {
        if (token === "{") holders.push(this.holder());
        else if (token === "}" && holders.length > 1) holders.pop();
        [this.head, this.hasValue] = [[], false];
      } else {
        this.head.push(token);
        if (token === "=" || token === ">") this.hasValue = token === "=";
      }
    }
  }

  private get declares(): boolean {
    return this.holders.at(-1) !== undefined;
  }

  private get previous(): string {
    return this.head.at(-1) ?? "";
  }

  private token(at: number): string {
    return this.tokens[at] ?? "";
  }

  private end(at: number): number {
    return (this.starts[at] ?? 0) + this.token(at).length;
  }

  private holder(): string | undefined {
    const { head } = this;
    if (head.includes("namespace") || this.previous === '"') return "";
    const key = head.findLastIndex((token) => token === "class" || token === "struct" || token === "union");
    if (key < 0 || head[key - 1] === "enum" || this.hasValue) return undefined;
    const rest = head.slice(key + 1);
    const colon = rest.indexOf(":");
    const call = rest.indexOf(")");
    const isType = call < 0 || (colon >= 0 && colon < call) || (rest[1] === "<" && this.previous === ">");
    return isType ? (rest[0] ?? "") : undefined;
  }

  /** Shapes that only a macro explains, whatever its name. */
  private mendAround(at: number): void {
    const token = this.token(at);
    const next = this.token(at + 1);
    const after = this.token(at + 2);
    const blank = (position: number) => this.edits.push([this.starts[position] as number, this.end(position)]);
    // `(WINAPI *name)(…)` and `if CONSTEXPR (…)`
    if (token === "(" && MACRO.test(next) && after === "*" && this.closers.get(at) === at + 4) {
      if (this.token(at + 5) === "(") blank(at + 1);
    } else if (token === "if" && MACRO.test(next) && after === "(") blank(at + 1);
    // `container_of(node, struct item, link)`
    else if (token === "," && next === "struct" && /^[,)]$/.test(this.token(at + 3))) blank(at + 1);
    // `for_each(item, list) { … }`
    else if (!this.declares && this.previous === "" && isWord(token) && !STARTERS.has(token) && token !== "catch") {
      const last = this.closers.get(at + 1);
      if (last && this.token(last + 1) === "{") this.endStatement(last);
    }
  }

  private endStatement(last: number): void {
    const end = this.end(last);
    if (/\s/.test(this.code[end] ?? "")) this.edits.push([end, end + 1, ";"]);
  }

  /** Gives the last token that it has dealt with. */
  private hide(at: number): number | undefined {
    const last = this.closers.get(at + 1) ?? at;
    const replacement = this.replacementFor(at, last);
    if (replacement === undefined) return undefined;
    this.edits.push([this.starts[at] as number, this.end(last), replacement]);
    if (replacement) this.head.push(replacement.slice(-1));
    return last;
  }

  /** What to write over a macro, which ends at `last` with its arguments: "" blanks it, and undefined leaves it. */
  private replacementFor(at: number, last: number): string | undefined {
    const name = this.token(at);
    if (ATTRIBUTES.has(name)) return "";
    // `"%" PRIu64 "\n"`
    if (last === at && (this.token(at - 1) === '"' || this.token(at + 1) === '"')) return "";
    if (name === this.holders.at(-1) || this.hasValue) return undefined;
    return this.declares ? this.inDeclaration(at, last) : this.inStatement(at, last);
  }

  /** `TRY { … }` loses its macro, and `CHECK(x) return;` gets the semicolon that it lacks. */
  private inStatement(at: number, last: number): string | undefined {
    const { previous } = this;
    const next = this.token(last + 1);
    if (previous !== "" && previous !== ")" && previous !== "else") return undefined;
    if (last === at) return blankIf(previous === "" && (next === "{" || this.precedesType(at)));
    if (next === "{" || next === "}" || isWord(next)) this.endStatement(last);
    return undefined;
  }

  private inDeclaration(at: number, last: number): string | undefined {
    const { previous } = this;
    const next = this.token(last + 1);
    const hasArguments = last > at;
    // `TEST(Cart, Total) { … }`
    if (hasArguments && previous === "" && next === "{") {
      this.blocks.set(this.starts[at] as number, this.end(last));
      return "T f()";
    }
    // `template <class T, ENABLE_IF(…)>`
    if (hasArguments && (previous === "," || previous === "<") && next === ">") return "int";
    // `class EXPORT Cart {`
    if (/^(class|struct|union|enum)$/.test(previous)) {
      const isNamed = isWord(next) && next !== "final" && /^([{:<]|final)$/.test(this.token(last + 2));
      return blankIf(isNamed || hasArguments);
    }
    if (this.followsDeclarator(next)) return "";
    // `typedef struct { … } CART;`
    if (this.token(at - 1) === "}" && !hasArguments && next === ";") return undefined;
    // `END_NAMESPACE`
    const standsAlone = !hasArguments && MACRO.test(next) && this.code[this.end(at)] === "\n";
    if (previous === "" && (standsAlone || next === "" || next === "}" || next === ";")) return "";
    // `int WINAPI main(…)`
    const followsType = previous === "*" || previous === "&" || (isWord(previous) && !SPECIFIERS.has(previous));
    if (followsType) return blankIf(isWord(next) && !/^(const|override|noexcept)$/.test(next) && !hasArguments);
    if (previous !== "" && previous !== ">" && !isWord(previous)) return undefined;
    // `EXPORT int total()`
    if (this.precedesType(last)) return "";
    // What is left before a name is its type, unless the name is a constructor's: `RESULT(int) total()`.
    if (this.isCpp && next === this.holders.at(-1)) return "";
    return hasArguments && isWord(next) ? "T" : undefined;
  }

  /** As in `void f() LOCKS(mutex);` and `int count GUARDED_BY(mutex);`. */
  private followsDeclarator(next: string): boolean {
    const [before = "", previous = ""] = [this.head.at(-2), this.head.at(-1)];
    if (!/^([;{=:]|->|override|const)$/.test(next) && !MACRO.test(next)) return false;
    if (previous === ")" || previous === "]") return true;
    if (before === ")") return /^(const|override|noexcept|final)$/.test(previous);
    const isName = isWord(previous) && !SPECIFIERS.has(previous) && !STARTERS.has(previous);
    if (before === "const" && this.head.at(-3) === "*") return isName;
    return isName && (/^[*&>]$/.test(before) || (isWord(before) && !SPECIFIERS.has(before)));
  }

  /** Whether a whole declaration follows this token. */
  private precedesType(at: number): boolean {
    const next = this.token(at + 1);
    const after = this.token(at + 2);
    if (STARTERS.has(next) || (next === "[" && after === "[")) return true;
    if (next === "const") return isWord(after) && /^[\w*&:<]/.test(this.token(at + 3));
    if (!isWord(next)) return false;
    return isWord(after) || /^([*&<]|::)$/.test(after) || (after === "(" && MACRO.test(next));
  }
}
