import type { Command } from "commander";
import { LiveSettings } from "../base/settings/load.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { homeOf } from "./home-option.ts";

/** Runs a command's work on the home's gateway, and ends whatever that started. */
export async function withGateway(command: Command, work: (gateway: Gateway) => unknown): Promise<void> {
  const home = homeOf(command);
  const gateway = new (await import("../gateway/gateway.ts")).Gateway(home, new LiveSettings(home));
  try {
    await work(gateway);
  } finally {
    await gateway.close();
  }
}
