import { hash } from "node:crypto";

/** 128 bits of SHA-256, in hex: names content. */
export function contentHash(content: string | Uint8Array): string {
  return hash("sha256", content, "hex").slice(0, 32);
}

/** FNV-1a, unsigned: for keys where a rare collision is harmless or handled. */
export function hash32(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value >>> 0;
}
