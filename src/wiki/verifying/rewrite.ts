import * as z from "zod";
import { countTokens } from "../../base/tokens.ts";
import type { ChatModel } from "../../models/chat/model.ts";
import { subjectOf } from "../claims/ledger.ts";
import { fitted, framed } from "../claims/prompt.ts";
import type { Run } from "../run.ts";
import { MAX_CLAIM_CHARS, rulesFor } from "../writing/brief.ts";
import { objectionTo, tidied } from "../writing/vet.ts";
import type { Case } from "./cases.ts";

const REPLY_TOKENS = 400;
const REPLY = z.object({ text: z.string().meta({ maxLength: MAX_CLAIM_CHARS }) });

/** The writer's one second try at a false claim. Undefined if it has none that passes the mechanical check. */
export async function rewritten(
  run: Run,
  writer: ChatModel,
  moduleId: string,
  item: Case,
  objection: string,
): Promise<Case | undefined> {
  const system = `A claim in a wiki was found to be false. Write one claim on the same subject that the spans do prove, and answer in JSON: {"text": "…"}. Give an empty text if there is none.\n${rulesFor(run.settings.wiki.language)}`;
  const question = `False claim: ${JSON.stringify(item.text)}\nObjection: ${JSON.stringify(objection)}`;
  const room = (await writer.promptRoom(REPLY_TOKENS)) - countTokens(system + question) - 10;
  const prompt = `${framed(fitted(item.exhibits, room))}\n\n${question}`;
  const { value } = await writer.ask({ system, prompt, schema: REPLY, replyTokens: REPLY_TOKENS, signal: run.signal });

  const text = tidied(value.text);
  if (text === item.text || (await run.read((reading) => objectionTo(reading, moduleId, text, item.exhibits))))
    return undefined;
  const { key, spans } = item.anchor;
  return {
    ...item,
    text,
    anchor: { key, spans, subject: subjectOf(text, spans), writer: writer.name, isRewrite: true },
  };
}
