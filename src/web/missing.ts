/** A request names something that is not there, or is no longer. */
export class Missing extends Error {
  override readonly name = "Missing";
}
