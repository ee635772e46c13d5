import type { AsyncEntry } from "@napi-rs/keyring";
import { LoregateError, messageOf } from "../../../base/errors.ts";

/** Only entries of this service can be named, so no setting reaches another program's passwords. */
const SERVICE = "loregate";
export const SECRET_NAME = String.raw`[\w.@-]+`;
const REFERENCE = new RegExp(String.raw`(?<!\$)\$\{keyring:(${SECRET_NAME})\}`);
const REMEMBERED_MS = 30_000;

const remembered = new Map<string, { secret: Promise<string>; until: number }>();

/** Fills in each ${keyring:NAME} from the system's keyring. `expand` gets the text around them, and never a secret. */
export async function expandSecrets(text: string, expand: (text: string) => string): Promise<string> {
  const parts = text.split(REFERENCE).map(async (part, index) => (index % 2 ? readSecret(part) : expand(part)));
  return (await Promise.all(parts)).join("");
}

export const storeSecret = (name: string, secret: string) => withEntry(name, (entry) => entry.setPassword(secret));
export const removeSecret = (name: string) => withEntry(name, (entry) => entry.deleteCredential());

function readSecret(name: string): Promise<string> {
  const known = remembered.get(name);
  if (known && Date.now() < known.until) return known.secret;
  const secret = withEntry(name, (entry) => entry.getPassword()).then((found) => {
    if (found) return found;
    const hint = `Store it with \`loregate registry secret ${name}\`.`;
    throw new LoregateError("credentials_failed", `The keyring has no secret named ${name}.`, hint);
  });
  secret.catch(() => remembered.delete(name));
  remembered.set(name, { secret, until: Date.now() + REMEMBERED_MS });
  return secret;
}

async function withEntry<Result>(name: string, use: (entry: AsyncEntry) => Promise<Result>): Promise<Result> {
  try {
    const keyring = await import("@napi-rs/keyring");
    return await use(new keyring.AsyncEntry(SERVICE, name));
  } catch (cause) {
    const hint = "Unlock the keyring, or keep the secret in an environment variable instead.";
    throw new LoregateError("credentials_failed", `The system's keyring cannot be used: ${messageOf(cause)}`, hint, {
      cause,
    });
  }
}
