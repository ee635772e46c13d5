import { CircleAlert, Info, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { ApiError } from "../api/client.ts";
import type { Resource } from "../api/hooks.ts";
import { inThisHome } from "../home.ts";
import { WithCode } from "./text.tsx";

export function Problem({ error, retry }: { error?: ApiError; retry?: () => void }) {
  if (!error) return null;
  return (
    <div class={error.code === "forbidden" ? "notice warn" : "notice bad"} role="alert">
      <CircleAlert />
      <div>
        <strong>{error.message}</strong>
        <p>
          <WithCode text={error.hint} adapt={inThisHome} />
        </p>
      </div>
      {error.code === "forbidden" ? (
        <a class="button" href="/app/account">
          Sign in
        </a>
      ) : (
        retry &&
        error.code !== "not_found" && (
          <button type="button" class="button" onClick={retry}>
            Try again
          </button>
        )
      )}
    </div>
  );
}

export function Notes({ notes }: { notes: readonly string[] }) {
  return notes.map((note) => (
    <p key={note} class="notice warn">
      <Info />
      <span>
        <WithCode text={note} adapt={inThisHome} />
      </span>
    </p>
  ));
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

/** Shows a resource once it is there, and until then why it is not. */
export function Loaded<Answer>({
  from,
  children,
}: {
  from: Resource<Answer>;
  children: (data: Answer) => ComponentChildren;
}) {
  if (from.data !== undefined) return children(from.data);
  return from.error ? <Problem error={from.error} retry={from.retry} /> : <Loading />;
}

interface EmptyProps {
  title: string;
  Icon?: LucideIcon;
  level?: 1 | 2;
  children?: ComponentChildren;
}

export function Empty({ title, Icon, level = 2, children }: EmptyProps) {
  const Heading = `h${level}` as const;
  return (
    <div class="empty">
      {Icon && <Icon />}
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}
