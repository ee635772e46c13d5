// Reads types. Each gives a value of that type.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import { CONSTRUCT_MEMBER } from "../linking/calls.ts";
import type { Builder } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { CALL_MEMBER } from "../typed.ts";
import { documentedTypes } from "./jsdoc.ts";
import { ANY_MEMBER, HELD } from "./names.ts";
import { keyName, type Source } from "./source.ts";

export const VALUE: Meaning = Meaning.value | Meaning.function;

/** What functions, methods and function types have in common. */
export interface Signature {
  start: number;
  typeParameters?: Ast.TSTypeParameterDeclaration | null;
  params: Ast.ParamPattern[];
  returnType?: Ast.TSTypeAnnotation | null;
}

export abstract class TypeReader {
  private readonly primitives = new Map<string, ExpressionId>();

  constructor(
    protected readonly builder: Builder,
    protected readonly source: Source,
  ) {}

  /** Reads the type parameters, parameters and result of the open symbol. */
  protected abstract signature(node: Signature, symbol: SymbolDraft): void;

  protected line({ start }: { start: number }): number {
    return this.source.lineOf(start);
  }

  protected primitive(name: string): ExpressionId {
    const id = this.primitives.get(name) ?? this.builder.literal(name);
    this.primitives.set(name, id);
    return id;
  }

  protected container(name: string, ...items: ExpressionId[]): ExpressionId {
    const { builder } = this;
    return builder.instance(builder.index(builder.builtin(name), items));
  }

  protected annotated(annotation: Ast.TSTypeAnnotation | null | undefined): ExpressionId {
    return annotation ? this.type(annotation.typeAnnotation) : UNKNOWN;
  }

  /** The types in the comment above a declaration. TypeScript ignores them. */
  protected documented(at: number): ReadonlyMap<string, ExpressionId> | undefined {
    const comment = this.builder.language.name === "javascript" && this.source.commentBefore(at);
    return comment ? documentedTypes(this.builder, comment) : undefined;
  }

  /** What a comment says of a value, or else the value itself. */
  protected preferring(documented: ExpressionId | undefined, value: ExpressionId): ExpressionId {
    return documented && value
      ? this.builder.operator("first", this.builder.tuple([documented, value]))
      : documented || value;
  }

  protected applied(owner: ExpressionId, args: Ast.TSTypeParameterInstantiation | null | undefined): ExpressionId {
    return args ? this.builder.index(owner, this.types(args.params)) : owner;
  }

  protected typeParameters(declaration: Ast.TSTypeParameterDeclaration | null | undefined): void {
    if (!declaration) return;
    // A bound may mention a later parameter.
    const symbols = declaration.params.map(({ name }) => this.builder.typeParameter(name.name));
    declaration.params.forEach((parameter, at) => {
      const { code } = symbols[at] as SymbolDraft;
      if (parameter.constraint) code.value = this.type(parameter.constraint);
      if (parameter.default) code.fallback = this.type(parameter.default);
    });
  }

  protected entityName(node: Ast.TSTypeName | Ast.Expression, meaning: Meaning): ExpressionId {
    const { builder } = this;
    if (node.type === "Identifier") return builder.name(node.name, meaning);
    if (node.type === "TSQualifiedName")
      return builder.member(this.entityName(node.left, VALUE), node.right.name, meaning);
    if (node.type === "ThisExpression") return builder.self();
    const name = node.type === "MemberExpression" && keyName(node.property, node.computed);
    return name ? builder.member(this.entityName(node.object, VALUE), name, meaning) : UNKNOWN;
  }

  protected functionType(node: Signature): ExpressionId {
    const symbol = this.builder.anonymous("function", this.line(node));
    this.builder.open(symbol);
    this.signature(node, symbol);
    this.builder.close();
    return symbol.expression;
  }

  private types(nodes: Ast.TSTupleElement[]): ExpressionId[] {
    return nodes.map((node) => this.type(node));
  }

  protected type(node: Ast.TSTupleElement): ExpressionId {
    const { builder } = this;
    switch (node.type) {
      case "TSTypeReference": {
        const name = builder.reference(this.entityName(node.typeName, Meaning.type), this.line(node));
        return builder.instance(this.applied(name, node.typeArguments));
      }
      case "TSStringKeyword":
      case "TSTemplateLiteralType":
        return this.primitive("string");
      case "TSNumberKeyword":
        return this.primitive("number");
      case "TSBooleanKeyword":
        return this.primitive("boolean");
      case "TSLiteralType":
        return node.literal.type === "Literal" ? this.primitive(typeof node.literal.value) : UNKNOWN;
      case "TSThisType":
        return builder.self();
      case "TSArrayType":
        return this.container("Array", this.type(node.elementType));
      case "TSTupleType":
        return builder.tuple(this.types(node.elementTypes));
      case "TSNamedTupleMember":
        return this.type(node.elementType);
      case "TSRestType":
        return builder.operator("element", this.type(node.typeAnnotation));
      case "TSOptionalType":
        return this.type(node.typeAnnotation);
      case "TSUnionType":
        return builder.union(this.types(node.types));
      case "TSIntersectionType":
        return this.intersection(this.types(node.types), node);
      case "TSFunctionType":
        return this.functionType(node);
      case "TSConstructorType":
        return builder.record([builder.named(CONSTRUCT_MEMBER, this.functionType(node))]);
      case "TSTypeLiteral":
        return this.objectType(node.members);
      case "TSTypeOperator": {
        const operand = this.type(node.typeAnnotation);
        return node.operator === "readonly" ? operand : UNKNOWN;
      }
      case "TSTypeQuery": {
        const { exprName } = node;
        const name =
          exprName.type === "TSImportType" ? this.imported(exprName, VALUE) : this.entityName(exprName, VALUE);
        return builder.operator(HELD, builder.reference(name, this.line(node)));
      }
      case "TSImportType":
        return builder.instance(this.applied(this.imported(node, Meaning.type), node.typeArguments));
      case "TSIndexedAccessType": {
        const [owner, key] = [this.type(node.objectType), node.indexType];
        const name = key.type === "TSLiteralType" && key.literal.type === "Literal" && key.literal.value;
        if (typeof name === "string") return builder.operator(HELD, builder.member(owner, name));
        this.type(key);
        return builder.operator("index", owner);
      }
      case "TSTypePredicate":
        return this.container("boolean", this.annotated(node.typeAnnotation));
      case "TSConditionalType":
        return this.conditional(node);
      case "TSInferType":
        if (!builder.scope.kept) builder.bind(node.typeParameter.name.name, UNKNOWN, Meaning.type);
        return UNKNOWN;
      case "TSMappedType":
        return this.mapped(node);
      default:
        return UNKNOWN;
    }
  }

  private imported(node: Ast.TSImportType, meaning: Meaning): ExpressionId {
    const { builder } = this;
    const qualified = (name: Ast.TSImportTypeQualifier | null, wanted: Meaning): ExpressionId => {
      if (!name) return builder.module(node.source.value);
      if (name.type === "Identifier") return builder.member(qualified(null, VALUE), name.name, wanted);
      return builder.member(qualified(name.left, VALUE), name.right.name, wanted);
    };
    const target = qualified(node.qualifier, meaning);
    builder.use(Use.imports, target, this.line(node));
    return target;
  }

  protected intersection(parts: ExpressionId[], node: Ast.Span): ExpressionId {
    const known = parts.filter(Boolean);
    if (known.length < 2) return known[0] ?? UNKNOWN;
    const symbol = this.builder.anonymous("class", this.line(node));
    symbol.code.bases = known;
    return this.builder.instance(symbol.expression);
  }

  private conditional(node: Ast.TSConditionalType): ExpressionId {
    const { builder } = this;
    builder.openBlock();
    const [, , whenTrue = UNKNOWN] = this.types([node.checkType, node.extendsType, node.trueType]);
    builder.close();
    return builder.union([whenTrue, this.type(node.falseType)]);
  }

  private mapped(node: Ast.TSMappedType): ExpressionId {
    const { builder } = this;
    const { constraint, typeAnnotation } = node;
    const keys = constraint.type === "TSTypeOperator" ? this.type(constraint.typeAnnotation) : this.type(constraint);
    builder.openBlock();
    builder.bind(node.key.name, UNKNOWN, Meaning.type);
    const value = typeAnnotation ? this.type(typeAnnotation) : UNKNOWN;
    builder.close();
    // `{ [K in keyof T]: T[K] }` has the members of T.
    const copies = constraint.type === "TSTypeOperator" && typeAnnotation?.type === "TSIndexedAccessType";
    return copies ? keys : this.container("Record", UNKNOWN, value);
  }

  /** An object type without a name. Its members are no definitions. */
  private objectType(members: Ast.TSSignature[]): ExpressionId {
    const { builder } = this;
    const values = new Map<string, ExpressionId[]>();
    for (const member of members) {
      const [name, value] = this.unnamedMember(member);
      if (name !== undefined) values.set(name, [...(values.get(name) ?? []), value]);
    }
    return builder.add([Op.record, ...[...values].map(([name, all]) => builder.named(name, builder.union(all)))]);
  }

  protected unnamedMember(member: Ast.TSSignature): [name: string | undefined, value: ExpressionId] {
    switch (member.type) {
      case "TSIndexSignature":
        return [ANY_MEMBER, this.annotated(member.typeAnnotation)];
      case "TSCallSignatureDeclaration":
        return [CALL_MEMBER, this.functionType(member)];
      case "TSConstructSignatureDeclaration":
        return [CONSTRUCT_MEMBER, this.functionType(member)];
      case "TSPropertySignature":
        return [keyName(member.key, member.computed), this.annotated(member.typeAnnotation)];
      default: {
        const value = member.kind === "method" ? this.functionType(member) : this.annotated(member.returnType);
        return [keyName(member.key, member.computed), value];
      }
    }
  }
}
