import { MEGABYTE } from "../system/files.ts";

/** Of a longer reply, the end is kept. */
export const MAX_REPLY_SIZE = 4 * MEGABYTE;

/** For an agent that sends its reply in pieces. */
export function appendToReply(reply: string, piece: string): string {
  const longer = reply + piece;
  // Cutting copies the text, so it waits until there is much to cut.
  return longer.length > MAX_REPLY_SIZE + MEGABYTE ? longer.slice(-MAX_REPLY_SIZE) : longer;
}
