/** `usage`: the person's command, config or input is wrong. `surroundings`: the machine or an agent let us down. */
type ErrorCode = "usage" | "surroundings";

/** A failure that pawl expects: the message says what happened and where, the hint what to do next. */
export class PawlError extends Error {
  override readonly name = "PawlError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether this is a system error with one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** Nothing where `read` ends in a failure that pawl expects, such as a damaged journal or a newer pawl's. */
export function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}
