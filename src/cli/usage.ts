import type { ArgumentSpec } from "../command/declaration.ts";

/** An argument as `--help` and the docs write it. */
export function usageOf({ label, isRequired, isList }: ArgumentSpec): string {
  const name = isList ? `${label}...` : label;
  return isRequired ? `<${name}>` : `[${name}]`;
}
