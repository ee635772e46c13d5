import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** Stands between loregate and a server on loopback. `set` makes the server seem "up", "down" or "silent". */
export async function relayTo(port) {
  const sockets = new Set();
  const relay = { state: "up", sentBytes: 0, failsAfterBytes: Infinity, set };
  function set(state) {
    relay.state = state;
    if (state !== "silent") for (const socket of sockets) socket.destroy();
  }
  const server = createServer((client) => {
    if (relay.state === "down") return client.destroy();
    const upstream = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("error", () => {}).on("close", () => sockets.delete(from) && to.destroy());
      from.on("data", (bytes) => {
        if (from === client) relay.sentBytes += bytes.length;
        if (relay.sentBytes > relay.failsAfterBytes) set("down");
        if (relay.state === "up") to.write(bytes);
      });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    set("down");
    server.close();
  });
  return Object.assign(relay, { address: `127.0.0.1:${server.address().port}` });
}
