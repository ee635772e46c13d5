import * as z from "zod";

export const toolsetSettings = z
  .record(
    z.string().regex(/^[a-z0-9][a-z0-9_-]{0,31}$/, { error: "expected a name of up to 32 of a-z, 0-9, _ and -" }),
    z.array(z.string().regex(/^[\w-]+(\/.+)?$/, { error: 'expected a server, or "server/tool"' })),
  )
  .describe(
    "Endpoints made of several servers' tools: by name, a list of `server` and `server/tool`, where `*` is any text",
  );
