import { useLocation } from "preact-iso";
import { isConnected } from "../api/client.ts";
import { session, visitor } from "../api/live.ts";
import { useStore } from "../store.ts";

export function Banners() {
  const connected = useStore(isConnected);
  const isSignedIn = useStore(session)?.signed_in;
  const hasLapsed = useStore(visitor) !== undefined && !isSignedIn;
  const { query, path } = useLocation();
  return (
    <div class="banners" role="status">
      {!connected && (
        <p class="notice bad">
          <span>
            <strong>loregate does not answer.</strong> What you typed is kept, and this page goes on when the server is
            back.
          </span>
        </p>
      )}
      {hasLapsed && (
        <p class="notice warn">
          <span>
            <strong>Your sign-in has ended.</strong> What you typed is kept: <a href="/app/account">sign in again</a> to
            go on.
          </span>
        </p>
      )}
      {query["sign-in"] === "expired" && (
        <p class="notice warn">
          <span>
            <strong>That sign-in link has been used.</strong> Restart <code>loregate serve</code> for a new one, or{" "}
            <a href="/app/account">sign in with a token</a>.
          </span>
          <a href={path}>Dismiss</a>
        </p>
      )}
    </div>
  );
}
