import { KeyRound } from "lucide-preact";
import type { LoginRow } from "../../api/logins.ts";
import { addressOf } from "../addresses.ts";
import { post, request } from "../api/client.ts";
import { useAction, useApi } from "../api/hooks.ts";
import { GatewayFrame, SignInNotice } from "../registry/frame.tsx";
import { DecideButton } from "../ui/decide.tsx";
import { Rows } from "../ui/filter.tsx";
import { Empty, Loaded, Problem } from "../ui/states.tsx";

const STATES = {
  signed_in: { tone: "good", said: "Signed in" },
  signed_out: { tone: "plain", said: "Not signed in" },
  shared: { tone: "info", said: "One sign-in serves every caller" },
};

export function SignIns() {
  const found = useApi<{ logins: LoginRow[] }>("logins", "gateway");
  return (
    <GatewayFrame title="Your sign-ins">
      <SignInNotice>to have sign-ins of your own.</SignInNotice>
      <Loaded from={found}>
        {({ logins }) =>
          logins.length === 0 ? (
            <Empty title="No server asks you to sign in" Icon={KeyRound}>
              <p>A server that acts for each caller under their own account is listed here.</p>
            </Empty>
          ) : (
            <Rows items={logins}>{(login) => <SignIn key={login.server} {...login} />}</Rows>
          )
        }
      </Loaded>
    </GatewayFrame>
  );
}

function SignIn({ server, state, scopes }: LoginRow) {
  const action = useAction();
  const route = `logins/${encodeURIComponent(server)}`;
  const signIn = async () => location.assign((await post<{ url: string }>(route, {})).url);
  const signOut = () => request(route, { method: "DELETE" });
  return (
    <li aria-label={server}>
      <div class="row-head">
        <a href={addressOf.server(server)}>{server}</a>
        <span class={`dotted ${STATES[state].tone}`}>{STATES[state].said}</span>
        {scopes.map((scope) => (
          <code key={scope}>{scope}</code>
        ))}
        {state !== "shared" && (
          <DecideButton
            class="button pushed"
            about={state}
            busy={action.busy}
            onDecide={() => action.run(state === "signed_in" ? signOut : signIn)}
          >
            {state === "signed_in" ? "Sign out" : "Sign in"}
          </DecideButton>
        )}
      </div>
      <Problem error={action.error} />
    </li>
  );
}
