import { asLoregateError } from "../base/errors.ts";
import type { ClientName } from "../server/clients/clients.ts";

/** One client's broken file fails the command, but does not hold up the others. */
export function forClients<Result>(clients: readonly ClientName[], work: (client: ClientName) => Result): Result[] {
  return clients.flatMap((client) => {
    try {
      return [work(client)];
    } catch (thrown) {
      if (clients.length === 1) throw thrown;
      const { message, hint } = asLoregateError(thrown);
      console.error(`error: ${message}\n${hint}`);
      process.exitCode = 1;
      return [];
    }
  });
}
