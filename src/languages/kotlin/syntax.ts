// Kotlin's syntax tree, as far as resolving needs it.
import type { Token } from "./tokens.ts";

export interface NamedType {
  kind: "named";
  parts: { name: Token; args: Type[] }[];
  isNullable?: boolean;
}

/** Undefined where none is written, and for `*`. */
export type Type = NamedType | { kind: "function"; receiver: Type; parameters: Type[]; result: Type } | undefined;

export interface Argument {
  /** As for `Op.named`. */
  name?: string;
  value: Node | undefined;
}

/** An annotation, or an entry in a list of supertypes. */
export interface Application {
  type: Type;
  args?: Argument[];
  delegate?: Node;
}

export interface Modifiers {
  first: Token;
  /** The offset at which the signature starts, after the annotations. */
  start: number;
  words: string[];
  annotations: Application[];
}

export interface Variable {
  /** One name, or the parts that it is destructured into. */
  name: Token | Variable[];
  type?: Type;
}

export interface Parameter {
  modifiers: Modifiers;
  name: Token;
  type: Type;
  initial: Node | undefined;
  end: number;
}

export interface TypeParameter {
  name: string;
  bounds: Type[];
}

export interface Declaration {
  modifiers: Modifiers;
  typeParameters: TypeParameter[];
  signatureEnd: number;
  end: number;
}

export interface ClassNode extends Declaration {
  kind: "class";
  keyword: string;
  name: Token | undefined;
  parameters: Parameter[] | undefined;
  bases: Application[];
  members: Node[];
}

export interface FunctionNode extends Declaration {
  kind: "function";
  name: Token | undefined;
  receiver: Type;
  parameters: Parameter[];
  result: Type;
  /** A constructor's `this(…)` or `super(…)`. */
  delegation?: { target: Token; args: Argument[] };
  body: Node | undefined;
}

export interface PropertyNode extends Declaration, Variable {
  kind: "property";
  receiver: Type;
  initial: Node | undefined;
  isDelegated: boolean;
  accessors: FunctionNode[];
}

export interface AliasNode extends Declaration {
  kind: "alias";
  name: Token;
  type: Type;
}

export interface EntryNode extends Declaration {
  kind: "entry";
  name: Token;
  args: Argument[] | undefined;
  members: Node[] | undefined;
}

export interface ImportNode {
  kind: "import";
  parts: Token[];
  /** "*" for all. */
  alias: string | undefined;
}

export interface CallNode {
  kind: "call";
  callee: Node;
  typeArguments: Type[];
  args: Argument[];
}

export interface LambdaNode {
  kind: "lambda";
  start: number;
  parameters: Variable[] | undefined;
  statements: Node[];
}

export interface BinaryNode {
  kind: "binary";
  operator: Token;
  left: Node | undefined;
  right: Node | undefined;
}

export interface WhenNode {
  kind: "when";
  subject: Node | undefined;
  /** A condition `is T` is a test without an operand. */
  arms: { conditions: Node[]; guard: Node | undefined; body: Node | undefined }[];
}

export type DeclarationNode = ClassNode | FunctionNode | PropertyNode | AliasNode | EntryNode | ImportNode;

export type Node =
  | DeclarationNode
  | CallNode
  | LambdaNode
  | BinaryNode
  | WhenNode
  | { kind: "name"; name: Token }
  | { kind: "literal"; type: string }
  | { kind: "text"; parts: (string | Node | undefined)[] }
  | { kind: "member" | "callable"; owner: Node | undefined; name: Token }
  | { kind: "index"; owner: Node; bracket: Token; args: Argument[] }
  | { kind: "list"; items: Argument[] }
  | { kind: "unary"; operator: Token; operand: Node | undefined }
  | { kind: "is" | "!is" | "as" | "as?"; operand: Node | undefined; type: Type }
  | { kind: "this" | "super"; label: string | undefined; type: Type }
  | { kind: "if"; condition: Node | undefined; whenTrue: Node | undefined; whenFalse: Node | undefined }
  | { kind: "try"; arms: { variable?: Variable; body: Node }[]; cleanUp: Node | undefined }
  | { kind: "for"; variable: Variable; subject: Node | undefined; body: Node | undefined }
  | { kind: "jump"; keyword: string; label: string | undefined; value: Node | undefined }
  | { kind: "block"; statements: Node[] };

export interface KotlinFile {
  annotations: Application[];
  packageName: string;
  statements: Node[];
  /** The offset of the first syntax error. */
  errorAt: number | undefined;
  /** Set if nesting ran out the stack; the statements before that one are whole. */
  overflow: RangeError | undefined;
}
