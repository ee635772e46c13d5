import * as z from "zod";
import { credentialSettings } from "./credentials.ts";
import { limitSettings } from "./limits.ts";
import { chatModelSettings, claudeModelSettings, embedderSettings } from "./models.ts";
import { auditSettings, policySettings } from "./policy.ts";
import { serveSettings } from "./serve.ts";
import { graphSettings, stateSettings, vectorSettings } from "./stores.ts";
import { toolsetSettings } from "./toolsets.ts";
import { wikiSettings } from "./wiki.ts";

const text = z.string().min(1);

const repository = z.preprocess(
  (entry) => (typeof entry === "string" ? { path: entry } : entry),
  z.strictObject({
    path: text.describe("A repository, or a folder of them. A path alone may stand for the entry"),
    name: z
      .string()
      .regex(/^(?!\.\.?$)[^/\\]+$/, { error: "expected a name that a folder could have" })
      .optional()
      .describe("Its name in every answer; by default the folder's"),
  }),
);

const link = z.strictObject({
  from: text.describe("A path or module that depends on something in a way that no parser can see"),
  to: text.describe("The path or module that it depends on"),
});

/** loregate.yaml. The manual's reference is generated from the descriptions and defaults here. */
export const settingsSchema = z.strictObject({
  repos: z.array(repository).default([]),
  exclude: z.array(text).default([]).describe("Patterns of files to leave out, as in .gitignore"),
  links: z.array(link).default([]),
  wiki: wikiSettings.prefault({}),
  serve: serveSettings.prefault({}),
  pack: z
    .strictObject({
      default_tokens: z.int().min(500).max(50_000).default(10_000).describe("The budget of a pack or a full page"),
    })
    .prefault({}),
  state: stateSettings.prefault({}),
  graph: graphSettings.prefault({}),
  vectors: vectorSettings.prefault({}),
  embedder: embedderSettings.prefault({}),
  writer: chatModelSettings.prefault({}),
  verifiers: z
    .strictObject({
      local: chatModelSettings.optional(),
      haiku: claudeModelSettings.optional(),
      sonnet: claudeModelSettings.optional(),
    })
    .prefault({}),
  policy: policySettings.prefault({}),
  credentials: z.record(z.string().regex(/^[\w-]+$/), credentialSettings).default({}),
  toolsets: toolsetSettings.default({}),
  audit: auditSettings.prefault({}),
  limits: limitSettings.prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;
