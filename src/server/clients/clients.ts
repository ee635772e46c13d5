import { existsSync, readdirSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { JsonObject } from "../../base/json.ts";

export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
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
  /** The user's file of hooks, if the client runs any. */
  hooks?(): string;
  /** A folder that shows the client to be installed, where that is not the file's own. */
  folder?(): string;
  /** What the client replaces with the open project, where it does not start servers there. */
  projectVariable?: string;
}

const inHome = (...parts: string[]) => path.join(os.homedir(), ...parts);
const inXdgSettings = (...parts: string[]) => path.join(process.env.XDG_CONFIG_HOME || inHome(".config"), ...parts);
const inClaude = (...parts: string[]) => path.join(process.env.CLAUDE_CONFIG_DIR || inHome(".claude"), ...parts);
const inCodex = (name: string) => path.join(process.env.CODEX_HOME || inHome(".codex"), name);
const inGemini = (name: string) => path.join(process.env.GEMINI_CLI_HOME || inHome(), ".gemini", name);

function inAppSettings(...parts: string[]): string {
  if (process.platform === "darwin") return inHome("Library", "Application Support", ...parts);
  if (process.platform === "win32") return path.join(process.env.APPDATA || inHome("AppData", "Roaming"), ...parts);
  return inXdgSettings(...parts);
}

/** Windows gives a packaged app its own copy of the folder for settings, and the app reads only that. */
function claudeDesktopFolder(): string {
  const packages = path.join(process.env.LOCALAPPDATA || inHome("AppData", "Local"), "Packages");
  const names = process.platform === "win32" && existsSync(packages) ? readdirSync(packages) : [];
  const copies = names
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => path.join(packages, name, "LocalCache", "Roaming", "Claude"));
  return copies.find((folder) => existsSync(folder)) ?? inAppSettings("Claude");
}

function zedFolder(): string {
  if (process.platform === "win32") return inAppSettings("Zed");
  return process.platform === "darwin" ? inHome(".config", "zed") : inXdgSettings("zed");
}

function opencodeFile(): string {
  const plain = inXdgSettings("opencode", "opencode.json");
  return existsSync(`${plain}c`) ? `${plain}c` : plain;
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
    skills: () => inClaude("skills"),
    hooks: () => inClaude("settings.json"),
    folder: inClaude,
  },
  "claude-desktop": {
    title: "Claude Desktop",
    file: () => path.join(claudeDesktopFolder(), "claude_desktop_config.json"),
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
    hooks: () => inHome(".cursor", "hooks.json"),
    projectVariable: `\${workspaceFolder}`,
  },
  vscode: {
    title: "VS Code",
    file: () => inAppSettings("Code", "User", "mcp.json"),
    section: "servers",
    ...typed,
    skills: () => inHome(".copilot", "skills"),
    hooks: () => inHome(".copilot", "hooks", "loregate.json"),
    // The same folder as workspaceFolder, which would keep the server from starting in a window with none or several.
    projectVariable: `\${cwd}`,
  },
  codex: {
    title: "Codex",
    file: () => inCodex("config.toml"),
    section: "mcp_servers",
    local: (launch) => ({ ...launch }),
    remote: ({ url, headers }) => ({ url, http_headers: headers }),
    skills: () => inHome(".agents", "skills"),
    hooks: () => inCodex("hooks.json"),
  },
  gemini: {
    title: "Gemini CLI",
    file: () => inGemini("settings.json"),
    section: "mcpServers",
    local: (launch) => ({ ...launch }),
    remote: ({ url, headers }) => ({ httpUrl: url, headers }),
    skills: () => inGemini("skills"),
    hooks: () => inGemini("settings.json"),
  },
  opencode: {
    title: "opencode",
    file: opencodeFile,
    section: "mcp",
    local: ({ command, args }) => ({ type: "local", command: [command, ...args] }),
    remote: (remote) => ({ type: "remote", ...remote, oauth: false }),
    skills: () => inXdgSettings("opencode", "skills"),
  },
  zed: {
    title: "Zed",
    file: () => path.join(zedFolder(), "settings.json"),
    section: "context_servers",
    local: (launch) => ({ ...launch }),
    remote: (remote) => ({ ...remote }),
  },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof CLIENTS;
export const CLIENT_NAMES = Object.keys(CLIENTS) as ClientName[];

/** Those that have left their settings on this machine, as each does when it is first run. */
export function installedClients(): ClientName[] {
  return CLIENT_NAMES.filter((name) => {
    const { file, folder }: Client = CLIENTS[name];
    return existsSync(file()) || existsSync(folder?.() ?? path.dirname(file()));
  });
}
