// What the readers of templates with a language of their own write to the builder.
import { lineFinder } from "../../idl/lines.ts";
import { type ExpressionId, UNKNOWN, Use } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { MOST_NAMES_OF_A_SHAPE, READ, SHAPED } from "./semantics.ts";
import { Tokens } from "./tokens.ts";
import { offerRendering, type Rendering } from "./topics.ts";

const DEEPEST_BLOCKS = 200;

export class TemplateWriter {
  readonly lineAt: (offset: number) => number;
  /** By value: the name that it goes by, then the attributes that are asked of it. */
  private readonly shapes = new Map<ExpressionId, { owner: ExpressionId; names: Set<string> }>();
  private readonly hints = new Map<ExpressionId, string>();
  private readonly known = new Map<string, ExpressionId>();
  private readonly blocks: { word: string; symbol: SymbolDraft | undefined }[] = [];

  constructor(
    readonly builder: Builder,
    readonly text: string,
  ) {
    this.lineAt = lineFinder(text);
    builder.openBlock();
  }

  tokens(start: number, end: number): Tokens {
    return new Tokens(this.text.slice(start, end), start, this.lineAt);
  }

  /** One expression for all uses of a name, so that its attributes are seen together. */
  provided(topic: string, name: string): ExpressionId {
    return this.once(`${topic} ${name}`, name, () => this.builder.provided(topic, name));
  }

  /** A value that attributes can be asked of, even if nothing is known of it. */
  named(value: ExpressionId, hint: string): ExpressionId {
    if (this.hints.has(value)) return value;
    const id = value || this.builder.operator("element", this.builder.tuple([]));
    this.hints.set(id, hint);
    return id;
  }

  declare(name: string, value: ExpressionId): void {
    this.builder.declare(name, this.named(value, name));
  }

  /** `owner.name`: a field, a key, or a method, which needs no brackets to be called. */
  attribute(owner: ExpressionId, name: string, line: number): ExpressionId {
    const { builder } = this;
    if (!owner) return UNKNOWN;
    const member = this.once(`${owner} ${name}`, name, () => builder.member(this.shaped(owner, name), name));
    builder.use(Use.observed, member, line);
    return this.once(`${member}`, name, () => builder.operator(READ, member));
  }

  render(rendering: Rendering, line: number): void {
    this.builder.call(offerRendering(this.builder, rendering), [], line);
  }

  open(word: string, symbol?: SymbolDraft): void {
    if (this.blocks.length === DEEPEST_BLOCKS) throw new RangeError("Nested too deeply");
    this.blocks.push({ word, symbol });
    if (symbol) this.builder.open(symbol);
    else this.builder.openBlock();
  }

  /** Closes the innermost block of a word, or of any, and those left open inside it. */
  close(line: number, word?: string): void {
    const at = this.blocks.findLastIndex((block) => word === undefined || block.word === word);
    for (const { symbol } of at < 0 ? [] : this.blocks.splice(at)) {
      if (symbol?.definition) symbol.definition.lastLine = line;
      this.builder.close();
    }
  }

  /** Defines a part of the file that can be rendered by its name, and opens it. */
  openDefinition(word: string, name: string, signature: string, line: number): SymbolDraft {
    const { builder } = this;
    const symbol = builder.define({
      name,
      kind: "component",
      line,
      signature,
      exported: true,
      scope: builder.fileScope,
    });
    this.open(word, symbol);
    return symbol;
  }

  private shaped(value: ExpressionId, name: string): ExpressionId {
    const { builder } = this;
    const shape = this.shapes.get(value) ?? {
      owner: builder.operator(SHAPED, builder.tuple([value])),
      names: new Set(),
    };
    this.shapes.set(value, shape);
    if (shape.names.size < MOST_NAMES_OF_A_SHAPE) shape.names.add(name);
    builder.at(shape.owner)[1] = [SHAPED, this.hints.get(value) ?? "", ...shape.names].join(" ");
    return shape.owner;
  }

  private once(key: string, hint: string, make: () => ExpressionId): ExpressionId {
    const id = this.known.get(key) ?? make();
    this.known.set(key, id);
    this.hints.set(id, hint);
    return id;
  }
}
