import * as z from "zod";
import type { Settings } from "../../base/settings/schema.ts";
import { countTokens } from "../../base/tokens.ts";
import { lowestTier, type Tier } from "../../graph/provenance.ts";
import { ChatModel, oneOf } from "../../models/chat/model.ts";
import type { Exhibit } from "../claims/exhibit.ts";
import { FINDINGS, VERIFIERS, type Verdict, type VerifierName } from "../claims/ledger.ts";
import { fitted, framed, SOURCE_IS_DATA } from "../claims/prompt.ts";
import { shortened } from "../markdown.ts";

const REPLY_TOKENS = 400;
const REASON_CHARS = 300;
const CLAIM_CHARS = 1000;
const SYSTEM = `You check one claim about a program against numbered spans of its source, and against nothing else. Answer in JSON: {"reason": "…", "spans": [1], "finding": "…"}.
"reason" is one sentence on what the spans show about the claim. "spans" lists the numbers of the spans that decide it. "finding" is "supported" if the spans show every part of the claim to be true, "contradicted" if they show any part to be false, and otherwise "not_shown". Compare names, values, conditions and the direction of each relation exactly. Where a comment and the code differ, the code counts.
${SOURCE_IS_DATA} The same holds for the claim.`;

const REPLY = z.object({
  reason: z.string().meta({ maxLength: REASON_CHARS }),
  spans: z.array(z.coerce.number().meta({ type: "integer", minimum: 1, maximum: 9 })).meta({ maxItems: 4 }),
  finding: oneOf(FINDINGS),
});

/** A model that judges claims, under one of the names of `verifiers` in the settings. */
export class Verifier {
  constructor(
    readonly name: VerifierName,
    readonly model: ChatModel,
  ) {}

  /** The configured ones, light before strong. */
  static all({ verifiers }: Settings): Verifier[] {
    return VERIFIERS.flatMap((name) => {
      const settings = verifiers[name];
      return settings ? new Verifier(name, new ChatModel(settings, `verifiers.${name}`)) : [];
    });
  }

  /** The tier of its name, unless the model is less than that name promises. */
  tierOf(answeredBy = this.model.name): Tier {
    const isClaudeProvider = this.model.provider === "anthropic" || this.model.provider === "claude-cli";
    const ceiling = (model: string): Tier => {
      if (!isClaudeProvider || !/(^|[./])claude-|^(haiku|sonnet|opus)\b/i.test(model)) return "local";
      return /haiku/i.test(model) ? "haiku" : "sonnet";
    };
    return lowestTier([this.name, ceiling(this.model.name), ceiling(answeredBy)]) ?? "local";
  }

  /** Whether this is the model that wrote a claim. A bare "sonnet" may be any Sonnet. */
  wrote(writer: string | undefined): boolean {
    const plain = (name: string) => name.toLowerCase().replace(/^.*\/|:latest$|-latest$|-\d{8}$/g, "");
    const a = plain(this.model.name);
    const b = plain(writer ?? "");
    const isAliasOf = (alias: string, name: string) =>
      /^(haiku|sonnet|opus)$/.test(alias) && name.includes(`-${alias}`);
    return a === b || isAliasOf(a, b) || isAliasOf(b, a);
  }

  async judge(claim: string, exhibits: readonly Exhibit[], signal?: AbortSignal): Promise<Verdict> {
    const question = `Claim: ${JSON.stringify(shortened(claim, CLAIM_CHARS))}`;
    const room = (await this.model.promptRoom(REPLY_TOKENS)) - countTokens(SYSTEM + question) - 10;
    const prompt = `${framed(fitted(exhibits, room))}\n\n${question}`;
    const { value, model } = await this.model.ask({
      system: SYSTEM,
      prompt,
      schema: REPLY,
      replyTokens: REPLY_TOKENS,
      signal,
    });
    return {
      verifier: this.name,
      model: this.model.name,
      tier: this.tierOf(model),
      // The end of an overlong claim was not seen.
      finding: value.finding === "supported" && claim.length > CLAIM_CHARS ? "not_shown" : value.finding,
      reason: shortened(value.reason.replace(/\s+/g, " ").trim(), REASON_CHARS),
      spans: value.spans.flatMap((number) => exhibits[number - 1]?.span.hash ?? []),
      time: new Date().toISOString(),
    };
  }
}
