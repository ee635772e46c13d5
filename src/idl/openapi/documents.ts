import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf, objectOf } from "../../base/json-values.ts";
import { Definitions } from "../definitions.ts";
import { lineFinder } from "../lines.ts";
import { DefinitionError, type DefinitionFile, type ReadImport } from "../operation.ts";
import { cleanSchema, type Dialect, type JsonSchema } from "../schema.ts";
import { atPointer, pointerOf } from "../tool-schema.ts";
import { parseDocument } from "./parse.ts";
import { type Heirs, heirsIn, type Subtype, subtypesOf, withoutChoice, withSubtypes } from "./subtypes.ts";

const MAX_FILES = 5000;

export interface Document extends DefinitionFile {
  root: unknown;
}

/** An object, with the document that its references are relative to. */
export interface Node {
  value: JsonObject;
  document: Document;
}

/** What makes one operation unusable, and leaves the others alone. */
export class OddOperation extends Error {
  constructor(
    reason: string,
    readonly at?: { file: string; line: number },
  ) {
    super(reason);
  }
}

class NotReadYet extends Error {
  constructor(
    readonly target: string,
    readonly from: Document,
  ) {
    super(target);
  }
}

/** A description and the files that it refers to. A file is read only when a request needs something in it. */
export class Documents {
  readonly main: Document;
  readonly definitions = new Definitions();
  readonly #readImport: ReadImport;
  readonly #byName = new Map<string, Document>();
  readonly #byReference = new Map<string, Document | undefined>();
  readonly #heirs = new Map<Document, Heirs>();
  readonly #targets = new Map<Document, Map<string, Node>>();

  constructor(file: DefinitionFile, readImport: ReadImport) {
    this.main = { ...file, root: parseDocument(file) };
    this.#byName.set(file.name, this.main);
    this.#readImport = readImport;
  }

  /** Runs `work`, again after each file that it turns out to need. */
  async withFiles<Result>(work: () => Result): Promise<Result> {
    for (;;) {
      try {
        return work();
      } catch (error) {
        if (!(error instanceof NotReadYet)) throw error;
        if (this.#byName.size > MAX_FILES) {
          throw new DefinitionError(this.main.name, 1, `it refers to more than ${MAX_FILES} files`);
        }
        const file = await this.#readImport(error.target, error.from.name);
        const document = file && (this.#byName.get(file.name) ?? { ...file, root: parseDocument(file) });
        if (document) this.#byName.set(document.name, document);
        this.#byReference.set(`${error.from.name}\0${error.target}`, document);
      }
    }
  }

  /** The object that a value is or refers to. What stands beside a reference wins. */
  follow(value: unknown, document: Document): Node {
    let node: Node = { value: objectOf(value), document };
    for (let steps = 0; typeof node.value.$ref === "string"; steps++) {
      const { $ref, ...beside } = node.value;
      if (steps === 32) throw this.#fault(node.value.$ref, node.document, "refers to itself");
      const target = this.#target(node.value.$ref, node.document);
      node = { value: { ...target.value, ...beside }, document: target.document };
    }
    return node;
  }

  /** The clean schema of a request's value. `named` says that it is a type of its own, which may extend others. */
  schema(raw: unknown, document: Document, named = false): JsonSchema {
    const parents = named ? listOf(objectOf(raw).allOf) : [];
    const dialect: Dialect = {
      refer: (reference, holder) => {
        const target = this.#target(reference, document);
        const pointer = pointerOf(reference);
        const label = (pointer || target.document.name.replace(/\.\w+$/, "")).split(/[/\\]/).at(-1) ?? "";
        const id = `${target.document.name}#${pointer}`;
        const isLimiting = target.value.discriminator || target.value.additionalProperties === false;
        if (!isLimiting || !parents.includes(holder)) {
          return this.definitions.refer(id, label, () => this.schema(target.value, target.document, true));
        }
        const makeBase = () => this.schema(withoutChoice(target.value), target.document, true);
        return this.definitions.refer(`${id} base`, `${label}_base`, makeBase);
      },
      plain: (schema) => {
        if (schema.discriminator) return withSubtypes(schema, this.#subtypesOf(schema, document));
        // Generators close an heir to further fields, and do not mean those that it inherits.
        return schema.allOf ? withoutChoice(schema) : schema;
      },
      omits: (property) => this.follow(property, document).value.readOnly === true,
    };
    return cleanSchema(raw, dialect);
  }

  #subtypesOf(parent: JsonObject, document: Document): Subtype[] {
    const root = objectOf(document.root);
    const find = (reference: string) => {
      try {
        return this.#target(reference, document).value;
      } catch (error) {
        if (error instanceof OddOperation) return undefined;
        throw error;
      }
    };
    const heirs = this.#heirs.get(document) ?? heirsIn(root, find);
    this.#heirs.set(document, heirs);
    return subtypesOf(parent, root, heirs, find);
  }

  #target(reference: string, from: Document): Node {
    const known = this.#targets.get(from) ?? new Map<string, Node>();
    const target = known.get(reference) ?? this.#lookUp(reference, from);
    this.#targets.set(from, known.set(reference, target));
    return target;
  }

  #lookUp(reference: string, from: Document): Node {
    const [file = ""] = reference.split("#", 1);
    const key = `${from.name}\0${file}`;
    if (file && !this.#byReference.has(key)) throw new NotReadYet(file, from);
    const document = file ? this.#byReference.get(key) : from;
    if (!document) throw this.#fault(reference, from, "names a file that is missing or out of reach");
    const pointer = pointerOf(reference);
    const value = /^[^/]/.test(pointer) ? anchored(document.root, pointer) : atPointer(document.root, pointer);
    if (!isJsonObject(value) && value !== true) throw this.#fault(reference, from, "leads nowhere");
    return { value: objectOf(value), document };
  }

  #fault(reference: string, { name, text }: Document, what: string): OddOperation {
    const line = lineFinder(text)(Math.max(0, text.indexOf(reference)));
    return new OddOperation(`the reference ${reference} ${what}`, { file: name, line });
  }
}

function anchored(root: unknown, anchor: string): unknown {
  const queue = [root];
  for (const value of queue) {
    if (objectOf(value).$anchor === anchor) return value;
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) queue.push(inner);
  }
  return undefined;
}
