import * as z from "zod";

export const httpUrl = z.url({ protocol: /^https?$/, error: "expected a URL that starts with http:// or https://" });

export const embedderSettings = z.strictObject({
  provider: z.enum(["static", "ollama", "none"]).default("static").describe("What turns text into vectors"),
  model: z.string().min(1).optional().describe("A hub name or a folder for `static`; a model's tag for `ollama`"),
  url: httpUrl.optional().describe("The model hub for `static`; the server for `ollama`"),
  timeout_seconds: z
    .number()
    .positive()
    .max(600)
    .default(1.5)
    .describe("How long a search waits for `ollama` before it answers from keywords alone"),
});

export const chatModelSettings = z.strictObject({
  provider: z.enum(["ollama", "openai", "anthropic", "claude-cli"]).default("ollama").describe("Who runs the model"),
  model: z.string().min(1).optional().describe("The model's name at that provider"),
  url: httpUrl.optional().describe("The provider's address"),
  api_key: z.string().optional().describe("The provider's key"),
  context_tokens: z
    .int()
    .min(2048)
    .optional()
    .describe("The context that prompts are fitted to: 16,384 for `ollama`, 8,192 for `openai`, 32,768 for Claude"),
  timeout_seconds: z.number().positive().max(86_400).default(900).describe("The longest wait for one reply"),
});

export const claudeModelSettings = chatModelSettings.extend({
  provider: chatModelSettings.shape.provider.unwrap().default("anthropic").describe("Who runs the model"),
});

export type ChatModelSettings = z.infer<typeof chatModelSettings>;
