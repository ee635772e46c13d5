// `${name:default}`, as Spring, Quarkus and Micronaut write a setting into a text.
import type { Setting } from "../findings.ts";

/** Kotlin escapes the dollar. */
export const PLACEHOLDER = /\\?\$\{([A-Za-z_][\w.[\]-]*)(?::([^{}]*))?\}/g;

export const isVariableName = (name: string): boolean => /^[A-Z_][A-Z\d_]*$/.test(name);

export const settingOf = (name: string): Setting => ({ thing: isVariableName(name) ? "env" : "config", name });
