import os from "node:os";
import path from "node:path";
import type { JsonObject } from "../../base/json.ts";

export interface Launch {
  command: string;
  args: string[];
}

export interface Remote {
  url: string;
  headers: { Authorization: string };
}

/** Where an MCP client keeps the servers for all of a user's projects, and how it wants them written. */
export interface Client {
  title: string;
  file(): string;
  /** The key under which the file lists servers. */
  section: string;
  local(launch: Launch): JsonObject;
  remote(remote: Remote): JsonObject;
  /** The user's folder of skills, if the client reads one. */
  skills?(): string;
}

const inHome = (...parts: string[]) => path.join(os.homedir(), ...parts);

function inAppSettings(...parts: string[]): string {
  if (process.platform === "darwin") return inHome("Library", "Application Support", ...parts);
  if (process.platform === "win32") return path.join(process.env.APPDATA || inHome("AppData", "Roaming"), ...parts);
  return path.join(process.env.XDG_CONFIG_HOME || inHome(".config"), ...parts);
}

const typed: Pick<Client, "local" | "remote"> = {
  local: (launch) => ({ type: "stdio", ...launch }),
  remote: (remote) => ({ type: "http", ...remote }),
};

export const CLIENTS = {
  "claude-code": {
    title: "Claude Code",
    file: () => path.join(process.env.CLAUDE_CONFIG_DIR || inHome(), ".claude.json"),
    section: "mcpServers",
    ...typed,
    skills: () => path.join(process.env.CLAUDE_CONFIG_DIR || inHome(".claude"), "skills"),
  },
  "claude-desktop": {
    title: "Claude Desktop",
    file: () => inAppSettings("Claude", "claude_desktop_config.json"),
    section: "mcpServers",
    local: (launch) => ({ ...launch }),
    // Its file can only start programs, so a bridge does the HTTP. On Windows a space would split the argument.
    remote: ({ url, headers }) => ({
      command: "npx",
      args: [
        "-y",
        "mcp-remote",
        url,
        "--header",
        `Authorization:\${AUTHORIZATION}`,
        ...(url.startsWith("http:") ? ["--allow-http"] : []),
      ],
      env: { AUTHORIZATION: headers.Authorization },
    }),
  },
  cursor: {
    title: "Cursor",
    file: () => inHome(".cursor", "mcp.json"),
    section: "mcpServers",
    local: (launch) => ({ ...launch }),
    remote: (remote) => ({ ...remote }),
    skills: () => inHome(".cursor", "skills"),
  },
  vscode: {
    title: "VS Code",
    file: () => inAppSettings("Code", "User", "mcp.json"),
    section: "servers",
    ...typed,
    skills: () => inHome(".copilot", "skills"),
  },
  codex: {
    title: "Codex",
    file: () => path.join(process.env.CODEX_HOME || inHome(".codex"), "config.toml"),
    section: "mcp_servers",
    local: (launch) => ({ ...launch }),
    remote: ({ url, headers }) => ({ url, http_headers: headers }),
    skills: () => inHome(".agents", "skills"),
  },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof CLIENTS;
export const CLIENT_NAMES = Object.keys(CLIENTS) as ClientName[];
