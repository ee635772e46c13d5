import { asLoregateError } from "../base/errors.ts";
import type { Reading } from "../graph/reading.ts";
import { ChatModel } from "../models/chat/model.ts";
import { Verifier } from "./verifying/verifier.ts";

/** Whether the writer and the verifiers can be reached. A writer that nobody has set up is not asked. */
export function checkModels({ settings }: Reading) {
  const { writer, wiki } = settings;
  const isSetUp = wiki.refresh || writer.provider !== "ollama" || Boolean(writer.model ?? writer.url);
  const models = [
    ...(isSetUp ? [{ name: "writer", model: new ChatModel(writer, "writer") }] : []),
    ...Verifier.all(settings).map(({ name, model }) => ({ name: `verifiers.${name}`, model })),
  ];
  return Promise.all(
    models.map(async ({ name, model }) => {
      try {
        await model.check();
        return { name, ok: true, detail: `${model.name} (${model.provider})` };
      } catch (error) {
        const { message, hint } = asLoregateError(error);
        return { name, ok: false, detail: message, hint };
      }
    }),
  );
}
