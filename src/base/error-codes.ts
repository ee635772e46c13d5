/** Every code that a user or an agent can meet, with its meaning. The manual's table is generated from this. */
export const ERROR_CODES = {
  // Any command or call
  invalid_arguments: "An argument is missing, unknown, or has a wrong value.",
  limit_exceeded: "The input is past a limit. The message names it, and `limits` in the settings raises it.",
  not_found: "The named path, repository, server, tool, token or version does not exist.",
  already_exists: "The name is taken.",
  invalid_settings: "`loregate.yaml` has a syntax error, an unknown key or a wrong value.",
  missing_variable: "An environment variable that the settings or the registry name is not set.",
  newer_home: "A newer release wrote this home. It is left untouched.",
  storage_failed: "The home cannot be read or written: the disk is full, or a file is damaged or not permitted.",
  git_failed: "git is missing, or refused the command.",
  internal: "A fault in loregate.",

  // Knowledge
  unknown_tool: "There is no tool of this name.",
  invalid_cursor: "The cursor is not one that this call gave out.",
  stale_cursor: "The answer's sources changed since the cursor was given out.",
  unknown_scope: "The scope is no indexed module, folder or file.",
  invalid_diff: "The text is neither a repository, a git range in one, nor a unified diff.",

  // Models and backends
  backend_unavailable: "A configured backend is down, too slow, or refuses the credentials.",

  // Serving
  port_in_use: "Another program listens on that address.",

  // The gateway
  invalid_definition: "An API description cannot be read. The message gives the file and the line.",
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;
