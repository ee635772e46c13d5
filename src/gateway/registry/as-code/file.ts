// The file of `registry export` and `registry apply`.
import path from "node:path";
import * as z from "zod";
import { expandTilde } from "../../../base/home.ts";
import { mapValues } from "../../../base/json-values.ts";
import { parseYamlFile, type Scalar } from "../../../base/yaml-file.ts";
import { ISOLATIONS, isFilePath, SOURCE_KINDS, type Source } from "../../upstreams/source.ts";

const text = z.string().min(1);
const texts = z.record(z.string(), z.string());
const access = z.enum(["read", "write"]);

export const sourceShape = z.strictObject({
  kind: z.enum(SOURCE_KINDS),
  definition: text.optional(),
  importPaths: z.array(text).optional(),
  address: text.optional(),
  headers: texts.optional(),
  transport: text.optional(),
  protocol: z.enum(["binary", "compact"]).optional(),
  service: text.optional(),
  multiplexed: z.boolean().optional(),
  tls: z.boolean().optional(),
  caFile: text.optional(),
  variables: texts.optional(),
  command: z
    .strictObject({
      program: text,
      args: z.array(z.string()).default([]),
      env: texts.optional(),
      envFile: text.optional(),
      cwd: text.optional(),
    })
    .optional(),
  isolation: z.enum(ISOLATIONS).optional(),
  timeoutSeconds: z.int().min(1).max(99_999).optional(),
  crawled: z.boolean().optional(),
} satisfies Record<Exclude<keyof Source, "literal">, z.ZodType>) as z.ZodType<Source>;

const toolShape = z.strictObject({
  enabled: z.boolean().default(false),
  name: text.optional(),
  description: text.optional(),
  access: access.optional(),
  hash: z
    .string()
    .regex(/^[0-9a-f]{32}$/, { error: "expected a hash as `registry export` writes it" })
    .optional(),
  /** For whoever reviews the file. It has to be true of the pinned definition. */
  says: z.strictObject({ operation: text, access, description: z.string() }).optional(),
});

const serverShape = z.strictObject({
  source: sourceShape,
  owner: text.optional(),
  enabled: z.boolean().default(false),
  description: text.optional(),
  says: z
    .strictObject({
      description: z.string(),
      address: text.optional(),
      features: z.array(z.enum(["resources", "prompts", "completions"])).optional(),
    })
    .optional(),
  tools: z.record(z.string(), toolShape).default({}),
});

export const registryFileShape = z.strictObject({
  format: z.literal(1, { error: "expected 1; a later format needs a newer loregate" }).default(1),
  servers: z.record(z.string(), serverShape, {
    error: "expected the servers by name, as `registry export` writes them",
  }),
  /** Servers that the file does not name are removed. */
  complete: z.boolean().default(false),
});

export type RegistryFile = z.infer<typeof registryFileShape>;
export type ServerEntry = z.infer<typeof serverShape>;
export type ToolInFile = z.infer<typeof toolShape>;

const NOT_TEXT: ReadonlySet<unknown> = new Set([
  "format",
  "complete",
  "enabled",
  "tls",
  "multiplexed",
  "crawled",
  "timeoutSeconds",
]);

/** Paths in it count from its own folder. */
export function readRegistryFile(written: string, file: string): RegistryFile {
  const content = parseYamlFile(written.replace(/\r\n?/g, "\n"), file, {
    shape: registryFileShape,
    code: "invalid_definition",
    prepare: asWritten,
  });
  const placed = (place: string) => (isFilePath(place) ? path.resolve(path.dirname(file), expandTilde(place)) : place);
  const servers = mapValues(content.servers, (entry) => {
    const { definition, importPaths, caFile, command } = entry.source;
    const source = {
      ...entry.source,
      definition: definition && placed(definition),
      importPaths: importPaths?.map(placed),
      caFile: caFile && placed(caFile),
      command: command && {
        ...command,
        cwd: command.cwd && placed(command.cwd),
        envFile: command.envFile && placed(command.envFile),
      },
    };
    return { ...entry, source };
  });
  return { ...content, servers };
}

/** `PORT: 0800` and `version: 1.10` are text. */
function asWritten({ value, key, written }: Scalar): unknown {
  return typeof value === "string" || value === null || NOT_TEXT.has(key) ? value : written();
}
