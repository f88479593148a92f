import { hash } from "node:crypto";

/** In hexadecimal, whole or its first digits. */
export function sha256(content: string | Buffer, digits = 64): string {
  return hash("sha256", content).slice(0, digits);
}

/** For a name that people see. */
export function shortHash(text: string): string {
  return sha256(text, 12);
}
