// Reads types. Each gives a value of that type.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import { CONSTRUCT_MEMBER } from "../linking/calls.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { CALL_MEMBER } from "../typed.ts";
import type { Context, Signature } from "./context.ts";
import { documentedTypes } from "./jsdoc.ts";
import { ANY_MEMBER, HELD } from "./names.ts";
import { keyName } from "./source.ts";

export const VALUE: Meaning = Meaning.value | Meaning.function;

export function lineOf(cx: Context, { start }: { start: number }): number {
  return cx.source.lineOf(start);
}

export function primitive(cx: Context, name: string): ExpressionId {
  const id = cx.primitives.get(name) ?? cx.builder.literal(name);
  cx.primitives.set(name, id);
  return id;
}

export function container(cx: Context, name: string, ...items: ExpressionId[]): ExpressionId {
  const { builder } = cx;
  return builder.instance(builder.index(builder.builtin(name), items));
}

export function annotated(cx: Context, annotation: Ast.TSTypeAnnotation | null | undefined): ExpressionId {
  return annotation ? readType(cx, annotation.typeAnnotation) : UNKNOWN;
}

/** The types in the comment above a declaration. TypeScript ignores them. */
export function documentedAt(cx: Context, at: number): ReadonlyMap<string, ExpressionId> | undefined {
  const comment = cx.builder.language.name === "javascript" && cx.source.commentBefore(at);
  return comment ? documentedTypes(cx.builder, comment) : undefined;
}

/** What a comment says of a value, or else the value itself. */
export function preferring(cx: Context, documented: ExpressionId | undefined, value: ExpressionId): ExpressionId {
  return documented && value
    ? cx.builder.operator("first", cx.builder.tuple([documented, value]))
    : documented || value;
}

export function applied(
  cx: Context,
  owner: ExpressionId,
  args: Ast.TSTypeParameterInstantiation | null | undefined,
): ExpressionId {
  return args ? cx.builder.index(owner, readTypes(cx, args.params)) : owner;
}

export function typeParameters(cx: Context, declaration: Ast.TSTypeParameterDeclaration | null | undefined): void {
  if (!declaration) return;
  // A bound may mention a later parameter.
  const symbols = declaration.params.map(({ name }) => cx.builder.typeParameter(name.name));
  declaration.params.forEach((parameter, at) => {
    const { code } = symbols[at] as SymbolDraft;
    if (parameter.constraint) code.value = readType(cx, parameter.constraint);
    if (parameter.default) code.fallback = readType(cx, parameter.default);
  });
}

export function entityName(cx: Context, node: Ast.TSTypeName | Ast.Expression, meaning: Meaning): ExpressionId {
  const { builder } = cx;
  if (node.type === "Identifier") return builder.name(node.name, meaning);
  if (node.type === "TSQualifiedName")
    return builder.member(entityName(cx, node.left, VALUE), node.right.name, meaning);
  if (node.type === "ThisExpression") return builder.self();
  const name = node.type === "MemberExpression" && keyName(node.property, node.computed);
  return name ? builder.member(entityName(cx, node.object, VALUE), name, meaning) : UNKNOWN;
}

export function functionType(cx: Context, node: Signature): ExpressionId {
  const symbol = cx.builder.anonymous("function", lineOf(cx, node));
  cx.builder.open(symbol);
  cx.signature(cx, node, symbol);
  cx.builder.close();
  return symbol.expression;
}

function readTypes(cx: Context, nodes: Ast.TSTupleElement[]): ExpressionId[] {
  return nodes.map((node) => readType(cx, node));
}

export function readType(cx: Context, node: Ast.TSTupleElement): ExpressionId {
  const { builder } = cx;
  switch (node.type) {
    case "TSTypeReference": {
      const name = builder.reference(entityName(cx, node.typeName, Meaning.type), lineOf(cx, node));
      return builder.instance(applied(cx, name, node.typeArguments));
    }
    case "TSStringKeyword":
    case "TSTemplateLiteralType":
      return primitive(cx, "string");
    case "TSNumberKeyword":
      return primitive(cx, "number");
    case "TSBooleanKeyword":
      return primitive(cx, "boolean");
    case "TSLiteralType":
      return node.literal.type === "Literal" ? primitive(cx, typeof node.literal.value) : UNKNOWN;
    case "TSThisType":
      return builder.self();
    case "TSArrayType":
      return container(cx, "Array", readType(cx, node.elementType));
    case "TSTupleType":
      return builder.tuple(readTypes(cx, node.elementTypes));
    case "TSNamedTupleMember":
      return readType(cx, node.elementType);
    case "TSRestType":
      return builder.operator("element", readType(cx, node.typeAnnotation));
    case "TSOptionalType":
      return readType(cx, node.typeAnnotation);
    case "TSUnionType":
      return builder.union(readTypes(cx, node.types));
    case "TSIntersectionType":
      return intersection(cx, readTypes(cx, node.types), node);
    case "TSFunctionType":
      return functionType(cx, node);
    case "TSConstructorType":
      return builder.record([builder.named(CONSTRUCT_MEMBER, functionType(cx, node))]);
    case "TSTypeLiteral":
      return objectType(cx, node.members);
    case "TSTypeOperator": {
      const operand = readType(cx, node.typeAnnotation);
      return node.operator === "readonly" ? operand : UNKNOWN;
    }
    case "TSTypeQuery": {
      const { exprName } = node;
      const name =
        exprName.type === "TSImportType" ? importedType(cx, exprName, VALUE) : entityName(cx, exprName, VALUE);
      return builder.operator(HELD, builder.reference(name, lineOf(cx, node)));
    }
    case "TSImportType":
      return builder.instance(applied(cx, importedType(cx, node, Meaning.type), node.typeArguments));
    case "TSIndexedAccessType": {
      const owner = readType(cx, node.objectType);
      const key = node.indexType;
      const name = key.type === "TSLiteralType" && key.literal.type === "Literal" && key.literal.value;
      if (typeof name === "string") return builder.operator(HELD, builder.member(owner, name));
      readType(cx, key);
      return builder.operator("index", owner);
    }
    case "TSTypePredicate":
      return container(cx, "boolean", annotated(cx, node.typeAnnotation));
    case "TSConditionalType":
      return conditionalType(cx, node);
    case "TSInferType":
      if (!builder.scope.kept) builder.bind(node.typeParameter.name.name, UNKNOWN, Meaning.type);
      return UNKNOWN;
    case "TSMappedType":
      return mappedType(cx, node);
    default:
      return UNKNOWN;
  }
}

function importedType(cx: Context, node: Ast.TSImportType, meaning: Meaning): ExpressionId {
  const { builder } = cx;
  const qualified = (name: Ast.TSImportTypeQualifier | null, wanted: Meaning): ExpressionId => {
    if (!name) return builder.module(node.source.value);
    if (name.type === "Identifier") return builder.member(qualified(null, VALUE), name.name, wanted);
    return builder.member(qualified(name.left, VALUE), name.right.name, wanted);
  };
  const target = qualified(node.qualifier, meaning);
  builder.use(Use.imports, target, lineOf(cx, node));
  return target;
}

function intersection(cx: Context, parts: ExpressionId[], node: Ast.Span): ExpressionId {
  const known = parts.filter(Boolean);
  if (known.length < 2) return known[0] ?? UNKNOWN;
  const symbol = cx.builder.anonymous("class", lineOf(cx, node));
  symbol.code.bases = known;
  return cx.builder.instance(symbol.expression);
}

function conditionalType(cx: Context, node: Ast.TSConditionalType): ExpressionId {
  const { builder } = cx;
  builder.openBlock();
  const [, , whenTrue = UNKNOWN] = readTypes(cx, [node.checkType, node.extendsType, node.trueType]);
  builder.close();
  return builder.union([whenTrue, readType(cx, node.falseType)]);
}

function mappedType(cx: Context, node: Ast.TSMappedType): ExpressionId {
  const { builder } = cx;
  const { constraint, typeAnnotation } = node;
  const keys =
    constraint.type === "TSTypeOperator" ? readType(cx, constraint.typeAnnotation) : readType(cx, constraint);
  builder.openBlock();
  builder.bind(node.key.name, UNKNOWN, Meaning.type);
  const value = typeAnnotation ? readType(cx, typeAnnotation) : UNKNOWN;
  builder.close();
  // `{ [K in keyof T]: T[K] }` has the members of T.
  const copies = constraint.type === "TSTypeOperator" && typeAnnotation?.type === "TSIndexedAccessType";
  return copies ? keys : container(cx, "Record", UNKNOWN, value);
}

/** An object type without a name. Its members are no definitions. */
function objectType(cx: Context, members: Ast.TSSignature[]): ExpressionId {
  const { builder } = cx;
  const values = new Map<string, ExpressionId[]>();
  for (const member of members) {
    const [name, value] = unnamedMember(cx, member);
    if (name !== undefined) values.set(name, [...(values.get(name) ?? []), value]);
  }
  return builder.add([Op.record, ...[...values].map(([name, all]) => builder.named(name, builder.union(all)))]);
}

export function unnamedMember(cx: Context, member: Ast.TSSignature): [name: string | undefined, value: ExpressionId] {
  switch (member.type) {
    case "TSIndexSignature":
      return [ANY_MEMBER, annotated(cx, member.typeAnnotation)];
    case "TSCallSignatureDeclaration":
      return [CALL_MEMBER, functionType(cx, member)];
    case "TSConstructSignatureDeclaration":
      return [CONSTRUCT_MEMBER, functionType(cx, member)];
    case "TSPropertySignature":
      return [keyName(member.key, member.computed), annotated(cx, member.typeAnnotation)];
    default: {
      const value = member.kind === "method" ? functionType(cx, member) : annotated(cx, member.returnType);
      return [keyName(member.key, member.computed), value];
    }
  }
}
