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
  model_unavailable: "A chat model cannot be used: its server is not running, or the model or the key is missing.",
  model_failed:
    "One call to a chat model failed: it was refused, cut off, too slow, or not the JSON that was asked for.",
  backend_unavailable: "A configured backend is down, too slow, or refuses the credentials.",

  // Serving
  port_in_use: "Another program listens on that address.",
  invalid_certificate: "The TLS certificate or its key cannot be read, or they do not match.",
  no_sign_in: "`serve` would be reachable from other machines, and there is neither a token nor an OIDC issuer.",
  unauthenticated: "The token is missing, wrong, revoked or expired.",
  forbidden: "This needs an admin, or the human who owns the server.",
  foreign_site: "The request's `Host`, `Origin` or `Sec-Fetch-Site` is not this server's.",
  invalid_json: "The request's body is not JSON.",
  wrong_media_type: "The request does not say that its body is JSON.",
  wrong_method: "The route does not take this HTTP method.",
  too_many_connections: "The caller has too many requests and streams open.",
  invalid_client_settings: "The MCP client's own settings file cannot be read. It is left untouched.",

  // The gateway
  upstream_error: "The upstream answered with a failure. `status` and the message are its own.",
  upstream_unavailable:
    "The upstream cannot be started or reached, or it broke off. A write may or may not have been made.",
  upstream_timeout: "The upstream did not answer within `limits.reply_seconds`. A write may or may not have been made.",
  input_required: "The upstream asked a question that this caller cannot be asked. `asked` holds it.",
  cancelled: "The caller gave up the call.",
  tool_denied: "The policy, or a read-only connection, does not let this caller call the tool.",
  tool_changed: "A native server changed the tool after it was approved. It is withheld until the change is approved.",
  stale_review: "The pending changes are no longer the ones that were reviewed.",
  widens_access:
    "A rollback would enable a tool, or restore an owner, an address or a credential. `--yes` agrees to it.",
  command_line_only: "A command to run is registered, approved and restored from the command line only.",
  invalid_definition: "An API description cannot be read. The message gives the file and the line.",

  // The guard
  rate_limited: "The caller has used up its rate. `retry_after_seconds` says when to call again.",
  upstream_busy:
    "The upstream has `limits.calls_in_flight` calls under way, or all of `limits.upstream_connections` are in use. Nothing was sent.",
  circuit_open: "The upstream keeps failing and is left alone for `retry_after_seconds`. Nothing was sent.",
  confirmation_required: "A person has to confirm this call by its `id`. The same call then goes through once.",
  call_denied: "A person turned this call down, or withdrew their confirmation. Repeating it asks anew.",
  masked_argument:
    "The arguments hold a mask that cannot be replaced by its value: a secret's in a write, or one from another server or caller.",
  audit_failed: "The audit log cannot be written, so the write was not made.",
  login_required: "The server needs a sign-in: at `url`, with `registry login`, or by a caller with a JWT.",
  credentials_failed: "The keyring or the authorization server did not give the upstream's credentials.",
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;
