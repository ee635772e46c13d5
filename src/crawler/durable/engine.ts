import { createRequire } from "node:module";
import type * as Sdk from "@dbos-inc/dbos-sdk";
import { builtFile } from "../../base/installation.ts";

/** DBOS, the durable engine. It is a bundle of its own, which only a replica's crawler reads. */
export const { DBOS }: typeof Sdk = createRequire(import.meta.url)(builtFile("assets/dbos.cjs"));
