import * as z from "zod";
import { CALLER_KINDS } from "../caller.ts";
import { httpUrl } from "./models.ts";

const text = z.string().min(1);

const oidcSettings = z.strictObject({
  issuer: httpUrl.describe("The issuer whose JWTs are accepted, exactly as in their `iss`"),
  audience: text.describe("What a JWT's `aud` must hold; usually this server's address"),
  scopes: z.array(text).default([]).describe("The scopes that clients are told to ask for"),
  name_claim: text.default("sub").describe("The claim that names the caller"),
  kind_claim: text.default("loregate_kind").describe("A claim that says `human`, `service` or `agent`"),
  groups_claim: text.default("groups").describe("The claim that lists the caller's groups; dots reach a nested one"),
  user_kind: z.enum(CALLER_KINDS).default("agent").describe("The kind of a user whose JWT has no such claim"),
  admins: z.array(text).default([]).describe("The callers who are admins, each as `kind:name` or `group:name`"),
});

export const serveSettings = z.strictObject({
  hosts: z
    .array(text)
    .default([])
    .describe("Host names to answer to, beside loopback and this machine's names and addresses"),
  anonymous: z
    .boolean()
    .optional()
    .describe("Who needs no token on loopback: everyone (`true`), nobody (`false`), or by default the home's owner"),
  crawl_minutes: z
    .number()
    .min(0)
    .default(60)
    .describe("How often every source of tools is read anew. 0 also stops the crawl after a definition changes"),
  unready_seconds: z
    .number()
    .min(0)
    .default(5)
    .describe("How long a replica that is asked to stop still takes calls, while `/readyz` already answers 503"),
  oidc: oidcSettings.optional(),
});

export type OidcSettings = z.infer<typeof oidcSettings>;
