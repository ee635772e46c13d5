// Which user's process holds the other end of a connection on loopback.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { type Socket, SocketAddress } from "node:net";
import os from "node:os";
import { promisify } from "node:util";
import { inBatches } from "../../base/turn.ts";

/** A program with an IPv6 socket may connect to 127.0.0.1, and is then in the second table. */
const SOCKET_TABLES = ["/proc/net/tcp", "/proc/net/tcp6"] as const;
const LSOF = "/usr/sbin/lsof";
/** The kernel gives a table out in parts, and may skip a row when other sockets close between two of them. */
const TABLE_READINGS = 3;

type Ends = Pick<Socket, "localAddress" | "localPort" | "remoteAddress" | "remotePort">;

/** Undefined on a system that cannot tell. It gives no user for a connection that is already closed. */
export function peerUserFinder(): ((ends: Ends) => Promise<number | undefined>) | undefined {
  if (process.platform === "linux" && existsSync(SOCKET_TABLES[0])) return fromSocketTables;
  return process.platform === "darwin" && existsSync(LSOF) ? fromLsof : undefined;
}

/** A table of thousands of sockets takes milliseconds to read, so the connections of one turn share a reading. */
const rowsOf = inBatches((tables: string[]) => {
  const read = async (table: string) => (await readFile(table, "latin1").catch(() => "")).split("\n");
  const readings = new Map([...new Set(tables)].map((table) => [table, read(table)]));
  return tables.map((table) => readings.get(table) ?? read(table));
});

async function fromSocketTables(ends: Ends): Promise<number | undefined> {
  const port = `:${ends.remotePort?.toString(16).toUpperCase().padStart(4, "0")} `;
  for (let reading = 0; reading < TABLE_READINGS; reading++) {
    for (const table of SOCKET_TABLES) {
      for (const row of (await rowsOf(table)).filter((candidate) => candidate.includes(port))) {
        const [, own = "", other = "", , , , , user, , inode] = row.trim().split(/\s+/);
        // A socket that its process has closed has no inode, and is listed as root's.
        if (inode !== "0" && `${endOf(own)}->${endOf(other)}` === seenFromPeer(ends)) return Number(user);
      }
    }
  }
  return undefined;
}

/** `0100007F:1FFE` is 127.0.0.1:8190: words of 32 bits in the machine's byte order, then the port. */
function endOf(field: string): string {
  const [words = "", port = ""] = field.split(":");
  const bytes = Buffer.from(words, "hex");
  if (os.endianness() === "LE") bytes.swap32();
  const groups = bytes.toString("hex").replace(/.{4}(?!$)/g, "$&:");
  const address = bytes.length === 4 ? bytes.join(".") : new SocketAddress({ address: groups, family: "ipv6" }).address;
  return end(address, Number.parseInt(port, 16));
}

/** lsof prints a line `u501` for each process's user, then a line `nFROM->TO` for each of its sockets. */
async function fromLsof(ends: Ends): Promise<number | undefined> {
  const args = ["-nPw", `-iTCP:${ends.remotePort}`, "-Fun"];
  const { stdout } = await promisify(execFile)(LSOF, args).catch(() => ({ stdout: "" }));
  const lines = stdout.split("\n");
  const upToSocket = lines.slice(0, lines.indexOf(`n${seenFromPeer(ends)}`) + 1);
  const user = upToSocket.findLast((line) => line.startsWith("u"));
  return user ? Number(user.slice(1)) : undefined;
}

function seenFromPeer({ localAddress, localPort, remoteAddress, remotePort }: Ends): string {
  return `${end(remoteAddress, remotePort)}->${end(localAddress, localPort)}`;
}

function end(address = "", port = 0): string {
  const plain = address.replace(/^::ffff:/, "");
  return `${plain.includes(":") ? `[${plain}]` : plain}:${port}`;
}
