// A PostgreSQL server of its own on loopback, from the programs that are installed.
import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import pg from "pg";
import { freePort } from "./server-process.mjs";

const DEBIAN = "/usr/lib/postgresql";
const PASSWORD = "loregate-on-loopback";
const NOBODY = 65534;

const PROGRAMS = [
  ...(process.env.PATH ?? "").split(path.delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN) : []).map((version) => path.join(DEBIAN, version, "bin")),
].find((folder) => existsSync(path.join(folder, "initdb")));

export const hasPostgres = PROGRAMS !== undefined;

/** `flushes: false` spares a test the waits for the disk. */
export async function startPostgres({ flushes = true } = {}) {
  const folder = mkdtempSync(path.join(os.tmpdir(), "loregate-postgres-"));
  const data = path.join(folder, "data");
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  const run = (program, ...args) =>
    execFileSync(path.join(PROGRAMS, program), ["-D", data, ...args], { ...user, cwd: folder, stdio: "pipe" });
  const port = await freePort();
  const urlOf = (database) => `postgres://loregate:${PASSWORD}@127.0.0.1:${port}/${database}`;
  const isRunning = () => existsSync(path.join(data, "postmaster.pid"));
  const start = () =>
    run(
      "pg_ctl",
      "start",
      "-l",
      "log",
      "-o",
      `-p ${port} -h 127.0.0.1 -k '' -c max_connections=300 -c fsync=${flushes}`,
    );
  const stop = () => isRunning() && run("pg_ctl", "stop", "-m", "fast");
  const remove = () => {
    process.off("exit", remove);
    if (isRunning()) run("pg_ctl", "stop", "-m", "immediate");
    rmSync(folder, { recursive: true, force: true });
  };
  async function query(url, sql) {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }

  writeFileSync(path.join(folder, "password"), PASSWORD);
  run(
    "initdb",
    "--no-sync",
    "-U",
    "loregate",
    "--pwfile",
    "password",
    "-A",
    "scram-sha-256",
    "-E",
    "UTF8",
    "--no-locale",
  );
  process.on("exit", remove);
  start();
  let databases = 0;
  return {
    port,
    start,
    stop,
    remove,
    query,
    /** The `state` settings for an empty database. */
    async newDatabase() {
      const name = `state${++databases}`;
      await query(urlOf("postgres"), `CREATE DATABASE ${name}`);
      return { backend: "postgres", url: urlOf(name) };
    },
  };
}
