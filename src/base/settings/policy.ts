import * as z from "zod";

const callers = z.array(
  z.string().regex(/^(local|anonymous|(human|service|agent)(:.+)?)$/, {
    error: 'expected human, service, agent, local, anonymous, or a kind with a name such as "agent:release-bot"',
  }),
);

export const policySettings = z.strictObject({
  default: z
    .strictObject({
      read: callers.default(["human", "service", "agent"]).describe("Who may call tools that read"),
      write: callers.default(["local", "human"]).describe("Who may call tools that write"),
    })
    .prefault({}),
  repos: z
    .record(z.string(), z.strictObject({ allow: callers.describe("Who may see this repository, on every route") }))
    .default({}),
});

export type Policy = z.infer<typeof policySettings>;
