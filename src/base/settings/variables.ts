import { LoregateError } from "../errors.ts";

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

/** Puts the environment's value for each ${NAME}. `where` names the setting, for the error. */
export function expandVariables(text: string, where: string): string {
  return text.replace(VARIABLE, (_, name: string) => {
    const value = process.env[name];
    if (value !== undefined) return value;
    throw new LoregateError(
      "missing_variable",
      `${where} needs the environment variable ${name}, which is not set.`,
      `Set ${name} in the environment that loregate starts in.`,
    );
  });
}

/** These keys are expanded where they are used, so that a missing one stops only the work that needs it. */
export const LATE_KEYS: ReadonlySet<unknown> = new Set(["password", "api_key", "client_secret"]);
