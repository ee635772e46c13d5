import * as z from "zod";
import { httpUrl } from "./models.ts";

const text = z.string().min(1);

/** How the gateway gets OAuth tokens for one registered server. */
export const credentialSettings = z
  .strictObject({
    grant: z
      .enum(["client_credentials", "authorization_code", "token_exchange"])
      .describe("As the gateway itself, as whoever ran `registry login`, or as each caller"),
    issuer: httpUrl.optional().describe("The authorization server, whose metadata gives the two addresses below"),
    token_url: httpUrl.optional().describe("The token endpoint, for a server without metadata"),
    authorization_url: httpUrl.optional().describe("The sign-in page, for a server without metadata"),
    client_id: z
      .union([z.string().min(1), z.int()], { error: "expected the client's id" })
      .optional()
      .describe("The gateway's id there. For `authorization_code` it registers itself, if it has none"),
    client_secret: text.optional().describe("Its secret; none for a public client"),
    client_auth: z.enum(["basic", "post"]).default("basic").describe("Whether the secret goes in a header or the body"),
    scopes: z.array(text).default([]).describe("The scopes to ask for"),
    audience: text.optional().describe("The `audience` to ask for"),
    resource: z.url().optional().describe("The `resource` to ask for (RFC 8707)"),
    shared: z
      .boolean()
      .default(true)
      .describe(
        "Whether the sign-in of `registry login` serves every caller. With `false` each signs in for themselves",
      ),
    redirect_port: z.int().min(0).max(65535).default(0).describe("The loopback port for `registry login`; 0 is any"),
  })
  // A secret goes only to an authorization server that the settings name, never to one that an upstream does.
  .refine(
    ({ grant, issuer, token_url, client_secret }) =>
      issuer ?? token_url ?? (grant === "authorization_code" && !client_secret),
    {
      error: "expected issuer or token_url",
    },
  )
  .refine(
    ({ grant, client_id, client_secret, token_url }) =>
      client_id !== undefined || (grant === "authorization_code" && !client_secret && !token_url),
    {
      error: "expected client_id",
    },
  )
  .refine(
    ({ grant, issuer, token_url, authorization_url }) =>
      grant !== "authorization_code" || !token_url || (issuer ?? authorization_url),
    {
      error: "expected issuer or authorization_url",
    },
  );

export type CredentialSettings = z.infer<typeof credentialSettings>;
