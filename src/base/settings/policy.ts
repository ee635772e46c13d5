import * as z from "zod";
import { SECRET_KINDS } from "../secrets.ts";

const PERSONAL_KINDS = ["email", "phone", "card", "iban", "national_id"] as const;
export const RATE = /^([1-9]\d*) ?\/ ?(s|sec|second|m|min|minute|h|hour|d|day)$/;

const callers = z.array(
  z.string().regex(/^(local|anonymous|group:.+|(human|service|agent)(:.+)?)$/, {
    error:
      'expected human, service, agent, local, anonymous, or a name such as "agent:release-bot" or "group:payments"',
  }),
);

const rate = z
  .string({ error: "expected a rate such as 60/min" })
  .regex(RATE, { error: "expected a rate such as 10/s, 60/min, 500/hour or 2000/day" });

/** Patterns run on RE2, in linear time, which has neither look-around nor back-references. */
function isLinearPattern(pattern: string): boolean {
  try {
    const plain = pattern.replace(/^\(\?[ims]+\)/, "");
    return !new RegExp(plain).test("") && !/\(\?<?[=!]|\\[1-9k]/.test(plain.replace(/\\[^1-9k]/g, ""));
  } catch {
    return false;
  }
}

const redaction = z.strictObject({
  keep: z
    .array(z.enum([...SECRET_KINDS, ...PERSONAL_KINDS]))
    .optional()
    .describe("Kinds of values to leave unmasked"),
  fields: z.array(z.string().min(1)).optional().describe("Further field names whose text is masked, at any depth"),
  patterns: z
    .record(
      z.string().regex(/^\w{1,40}$/),
      z.string().refine(isLinearPattern, {
        error: "expected a regular expression that matches some text, without look-around or back-references",
      }),
    )
    .optional()
    .describe("Further kinds to mask: each kind's name with its regular expression"),
});

/** A boolean is turned into an object beforehand, so that a wrong key inside is reported as one and not as a failed union. */
const redact = z.preprocess(
  (value) => (typeof value === "boolean" ? { enabled: value } : value),
  redaction.extend({ enabled: z.boolean().optional().describe("`redact: false` is short for switching this off") }),
);

const toolRule = z.strictObject({
  allow: callers.optional().describe("Who may call this tool, in place of the server's rule"),
  confirm: z.boolean().optional().describe("Each call waits for a person to confirm it, in place of the server's rule"),
  rate: rate.optional().describe("Calls of this tool for each caller, in place of the server's rate"),
});

const serverRule = z.strictObject({
  read: callers.optional().describe("Who may call this server's tools that read"),
  write: callers.optional().describe("Who may call this server's tools that write"),
  block_writes: z.boolean().default(false).describe("Nobody may write, whatever else allows it"),
  confirm: z
    .union([z.boolean(), z.literal("writes")], { error: "expected true, false or writes" })
    .optional()
    .describe("Each call of any tool, or with `writes` of any that writes, waits for a person to confirm it"),
  rate: rate.optional().describe("Calls to this server for each caller, such as 60/min"),
  redact: redact.optional(),
  tools: z.record(z.string(), toolRule).default({}),
});

export const policySettings = z.strictObject({
  default: z
    .strictObject({
      read: callers.default(["human", "service", "agent"]).describe("Who may call tools that read"),
      write: callers.default(["local", "human"]).describe("Who may call tools that write"),
      rate: rate.optional().describe("Calls to each server for each caller, where the server has no rate"),
      redact: redact.optional(),
    })
    .prefault({}),
  servers: z.record(z.string(), serverRule).default({}),
  repos: z
    .record(z.string(), z.strictObject({ allow: callers.describe("Who may see this repository, on every route") }))
    .default({}),
});

export const auditSettings = z.strictObject({
  retention_days: z.number().positive().default(90).describe("How long the audit log keeps an entry"),
});

export type Policy = z.infer<typeof policySettings>;
export type Redaction = z.infer<typeof redact>;
