import * as z from "zod";

export const serveSettings = z.strictObject({
  hosts: z
    .array(z.string().min(1))
    .default([])
    .describe("Host names to answer to, beside loopback and this machine's names and addresses"),
});
