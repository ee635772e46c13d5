import { Definitions } from "../definitions.ts";
import { clipped, firstParagraph, MAX_DESCRIPTION_CHARS } from "../lines.ts";
import {
  type Api,
  chosenServices,
  DefinitionError,
  type DefinitionFile,
  missingImport,
  type Operation,
  type ReadImport,
} from "../operation.ts";
import { withToolNames } from "../tool-name.ts";
import type { ThriftBinding, ThriftType, ThriftTypes } from "./binding.ts";
import { parseThrift } from "./parse.ts";
import { type Found, lookUp, Program, type Scope } from "./program.ts";
import { ThriftSchemas } from "./schemas.ts";
import { type FunctionSyntax, type ServiceSyntax, signatureOf } from "./syntax.ts";

/** The functions of a Thrift file's services, or of the one that is named, inherited ones included. */
export async function readThrift(
  file: DefinitionFile,
  readImport: ReadImport,
  only?: string,
): Promise<Api<ThriftBinding>> {
  const main = await readScopes(file, readImport);
  const program = new Program();
  const schemas = new ThriftSchemas(program, new Definitions());
  const declared = [...main.declarations.values()].filter((declaration) => declaration.kind === "service");
  const services = chosenServices(file.name, declared, ({ name }) => name, only);
  for (const declaration of main.declarations.values()) {
    if ("fields" in declaration) for (const field of declaration.fields) program.field(main, field);
    else if ("type" in declaration) program.type(main, declaration.type);
  }
  const operations = services.flatMap((service) =>
    functionsOf(main, service).map(([scope, declared]) => toOperation(service.name, scope, declared, program, schemas)),
  );
  const description = services
    .map(({ name, doc }) => [name, firstParagraph(doc)].filter(Boolean).join(": "))
    .join("; ");
  return { description: clipped(description, 400), operations: withToolNames(operations), skipped: [] };
}

async function readScopes(file: DefinitionFile, readImport: ReadImport): Promise<Scope> {
  const main: Scope = { ...parseThrift(file), prefix: "", included: new Map() };
  const scopes = new Map([[file.name, main]]);
  const prefixes = new Set<string>();
  for (const scope of scopes.values()) {
    for (const { path, alias, line } of scope.includes) {
      const found = await readImport(path, scope.name);
      if (!found) throw missingImport(scope.name, line, path);
      const prefix = prefixes.has(`${alias}.`) ? `${alias}${scopes.size}.` : `${alias}.`;
      const included = scopes.get(found.name) ?? { ...parseThrift(found), prefix, included: new Map() };
      prefixes.add(included.prefix);
      scopes.set(found.name, included);
      scope.included.set(alias, included);
    }
  }
  return main;
}

function functionsOf(main: Scope, service: ServiceSyntax): [Scope, FunctionSyntax][] {
  const functions = new Map<string, [Scope, FunctionSyntax]>();
  const lineage: Found<"service">[] = [{ scope: main, declaration: service }];
  for (const { scope, declaration } of lineage) {
    for (const own of declaration.functions) if (!functions.has(own.name)) functions.set(own.name, [scope, own]);
    if (declaration.extends === undefined) break;
    const parent = lookUp(scope, declaration.extends);
    const fault = (reason: string) => new DefinitionError(scope.name, declaration.line, reason);
    if (parent?.declaration.kind !== "service")
      throw fault(`the service ${declaration.extends} is neither declared nor included`);
    if (lineage.some((known) => known.declaration === parent.declaration))
      throw fault(`${declaration.name} extends itself`);
    lineage.push({ scope: parent.scope, declaration: parent.declaration });
  }
  return [...functions.values()];
}

function toOperation(
  service: string,
  scope: Scope,
  declared: FunctionSyntax,
  program: Program,
  schemas: ThriftSchemas,
): Operation<ThriftBinding> {
  const { name: method, oneway, doc, annotations } = declared;
  const parameters = declared.parameters.map((field) => program.field(scope, field));
  const throws = declared.throws.map((field) => program.field(scope, field));
  const returns = declared.returns.name === "void" ? undefined : program.type(scope, declared.returns);
  const used = [...parameters, ...throws].map(({ type }) => type).concat(returns ?? []);
  const isRead = !oneway && [...annotations].some(([name, value]) => saysReadOnly(name, value));
  const raises = throws.length > 0 ? ` throws ${declared.throws.map(({ type }) => type.name).join(", ")}` : "";
  const lead = (annotations.has("deprecated") ? "Deprecated. " : "") + clipped(doc, MAX_DESCRIPTION_CHARS - 200);
  return {
    name: `${service}_${method}`,
    operation: `${service}::${method}`,
    description: `${lead}\n\n${clipped(signatureOf(declared) + raises, 300)}`.trim(),
    access: isRead ? "read" : "write",
    inputSchema: schemas.definitions.bundle(schemas.ofFields(scope, declared.parameters)),
    annotations: { readOnlyHint: isRead, ...(annotations.has("idempotent") && { idempotentHint: true }) },
    reply: schemas.definitions.replyOf(returns ? schemas.ofType(returns) : {}),
    binding: { service, method, oneway, parameters, ...(returns && { returns }), throws, ...typesFor(used, program) },
  };
}

/** Thrift has no standard way to say it, so these are the annotations that its common frameworks use. */
function saysReadOnly(name: string, value: string): boolean {
  if (/(^|\.)read_?only$/i.test(name)) return /^(1|true|)$/i.test(value);
  if (/(^|\.)http\.method$/.test(name)) return value.toUpperCase() === "GET";
  return name === "api.get";
}

function typesFor(used: readonly ThriftType[], program: Program): ThriftTypes {
  const structs = new Map<string, ThriftTypes["structs"][string]>();
  const enums = new Map<string, ThriftTypes["enums"][string]>();
  const queue = [...used];
  for (const type of queue) {
    if ("item" in type) queue.push(type.item);
    else if (type.kind === "map") queue.push(type.key, type.value);
    else if (type.kind === "enum") {
      const { values = [] } = program.enums.get(type.name)?.declaration ?? {};
      enums.set(
        type.name,
        values.map(({ name, value }) => [name, value]),
      );
    } else if (type.kind === "struct" && !structs.has(type.name)) {
      const found = program.structs.get(type.name);
      const fields = found?.declaration.fields.map((field) => program.field(found.scope, field)) ?? [];
      structs.set(type.name, { fields, ...(found?.declaration.kind === "union" && { union: true }) });
      for (const field of fields) queue.push(field.type);
    }
  }
  return { structs: Object.fromEntries(structs), enums: Object.fromEntries(enums) };
}
