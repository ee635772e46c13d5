import { useState } from "preact/hooks";
import { ApiError, post } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { session, signOut } from "../api/live.ts";
import { useStore } from "../store.ts";
import { Command } from "../ui/copy.tsx";
import { DecideButton } from "../ui/decide.tsx";
import { Problem } from "../ui/states.tsx";
import { View } from "../ui/view.tsx";

/** The server's own hint is for programs, which send a header. */
function inTheForm(error?: ApiError): ApiError | undefined {
  if (error?.code !== "unauthenticated") return error;
  return new ApiError(error.code, error.message, "Paste the whole token, or make a new one as shown below.");
}

export function Account() {
  const current = useStore(session);
  const action = useAction();
  const [token, setToken] = useState("");
  const caller = current?.signed_in ? current.caller : null;

  if (caller) {
    return (
      <View title="Account" width="narrow">
        <h1>Signed in</h1>
        <p>
          You are <code>{caller.id}</code>
          {caller.admin
            ? ", an admin: you may change the registry and read the audit log."
            : ". You may change only the servers that you own."}
        </p>
        <p class="actions">
          <a class="button primary" href="/">
            Go to the wiki
          </a>
          <DecideButton onDecide={() => action.run(signOut)}>Sign out</DecideButton>
        </p>
        <Problem error={action.error} />
      </View>
    );
  }

  async function signIn(event: Event): Promise<void> {
    event.preventDefault();
    if (await action.run(() => post("session", { token }))) setToken("");
  }
  return (
    <View title="Sign in" width="narrow">
      <h1>Sign in</h1>
      <p>
        {current?.caller ? "Reading needs no sign-in here, but every change does." : "This server needs a sign-in."}{" "}
        Open the link that <code>loregate serve</code> printed when it started, or paste a token.
      </p>
      <form class="card padded stack" onSubmit={signIn}>
        <label class="field">
          <span>Token</span>
          <input
            type="password"
            required
            autocomplete="off"
            value={token}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
        </label>
        <Problem error={inTheForm(action.error)} />
        <p class="actions">
          <button type="submit" class="button primary" disabled={action.busy}>
            Sign in
          </button>
        </p>
      </form>
      <p class="muted">This makes a token, on the machine that loregate runs on:</p>
      <Command text="loregate token create me --kind human --admin" />
    </View>
  );
}
