import { withDiskCause } from "../system/disk.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import { Secrets } from "../system/redact.ts";
import { printable } from "../system/text.ts";

/** Tells of an error that kept a command from its work, and returns the exit code. */
export function reportFailure(thrown: unknown, asJson: boolean): number {
  const error = withDiskCause(thrown);
  const { code, hint: advice } = error instanceof PawlError ? error : { code: "surroundings", hint: undefined };
  const secrets = Secrets.ofEnvironment();
  const [reason, hint] = [secrets.mask(messageOf(error)), advice && secrets.mask(advice)];
  // An error with no code is a fault in pawl, and whoever mends it will need to know where.
  const isBug = error instanceof Error && !("code" in error);
  console.error(
    printable([`pawl: ${isBug ? secrets.mask(error.stack ?? reason) : reason}`, hint].filter(Boolean).join("\n")),
  );
  const result = { error: code, status: code === "usage" ? undefined : "failed", reason, hint };
  if (asJson) process.stdout.write(`${JSON.stringify(result)}\n`);
  return code === "usage" ? 2 : 3;
}
