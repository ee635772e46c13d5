// Prisma's schema has one declaration a line. A model is a struct, and `@map("name")` is a decorator.
import { Meaning, UNKNOWN } from "../code.ts";
import type { Reader } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";

const BLOCK = /^(model|view|type|enum)\s+(\w+)\s*\{/;
const FIELD = /^(\w+)(?:\s+(\w+)(\[\])?)?/;
const MAPPED = /@map\(\s*(?:name:\s*)?"([^"]*)"/;
const KINDS = { model: "struct", view: "struct", type: "type", enum: "enum" } as const;

export const readPrisma: Reader = (builder, text) => {
  let block: SymbolDraft | undefined;
  builder.openNamespace("");
  for (const [at, written] of text.split("\n").entries()) {
    const line = at + 1;
    const signature = written.replace(/(^|\s)\/\/.*/, "").trim();
    const [, keyword, blockName] = BLOCK.exec(signature) ?? [];
    const [, name, type, isList] = FIELD.exec(signature) ?? [];
    let mapped = block;
    if (!block && blockName) {
      const kind = KINDS[keyword as keyof typeof KINDS];
      block = builder.define({ name: blockName, kind, line, signature: `${keyword} ${blockName}`, exported: true });
      builder.open(block);
      builder.openMembers();
    } else if (block?.definition && signature.startsWith("}")) {
      block.definition.lastLine = line;
      builder.close();
      builder.close();
      block = undefined;
    } else if (block && name) {
      mapped = builder.define({
        name,
        kind: block.kind === "enum" ? "constant" : "field",
        line,
        signature,
        exported: true,
      });
      const value = type ? builder.instance(builder.reference(builder.name(type, Meaning.type), line)) : UNKNOWN;
      mapped.code.value = isList ? builder.literal("Array", value) : value;
    }
    const given = MAPPED.exec(signature)?.[1];
    if (mapped && given)
      mapped.code.decorators = [builder.call(builder.member(UNKNOWN, "map"), [builder.string(given)], 0)];
  }
};
