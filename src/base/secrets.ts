const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[\w\s+/=:,"'\\]|-(?!----)){40,}(?:-----END [A-Z ]{0,50}-----)?/g;
const PREFIXED_TOKEN =
  /\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\w{30,255}|github_pat_\w{22,255}|glpat-[\w-]{20,255}|xox[abeprs]-[\w-]{10,255}|[sr]k_(?:live|test)_\w{16,255}|sk-[\w-]{20,255}|AIza[\w-]{35}|npm_\w{36}|hf_[A-Za-z0-9]{30,255}|eyJ[\w-]{8,4096}\.eyJ[\w-]{8,8192}\.[\w-]{8,2048})/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,128}:)(?![${<])[^\s/@]{3,256}(?=@)/g;
const ASSIGNED_SECRET =
  /((?:password|passwd|secret|token|api_?key|access_?key|secret_?key)["']?\s{0,4}[:=]{1,2}\s{0,4}["'])(?=[^"'\s]{0,256}\d)(?![${<])[^"'\s]{8,256}(?=["'])/gi;

export function redacted(kind: string): string {
  return `[redacted:${kind}]`;
}

/** Masks keys, tokens and passwords in source text. Every line stays on its line. */
export function maskSecrets(text: string): string {
  return text
    .replace(PRIVATE_KEY, (key) => key.replace(/[^\n]+/g, redacted("private_key")))
    .replace(PREFIXED_TOKEN, redacted("token"))
    .replace(URL_PASSWORD, `$1${redacted("password")}`)
    .replace(ASSIGNED_SECRET, `$1${redacted("secret")}`);
}
