/** The caller's own sign-in to one server. */
export interface LoginRow {
  server: string;
  /** `shared`: the one of `registry login` serves every caller. */
  state: "signed_in" | "signed_out" | "shared";
  scopes: string[];
}
