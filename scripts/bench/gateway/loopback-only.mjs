// Loaded into the peer, which has no setting for either: it listens on loopback alone, and gets an empty marketplace.
import net from "node:net";

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, port, "127.0.0.1", ...rest.filter((argument) => typeof argument === "function"));
};
globalThis.fetch = async () => Response.json({ version: "1", generatedAt: 0, totalServers: 0, servers: [] });
