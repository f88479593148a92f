/** Reads a date such as 24/12/2031. */
export function parseDate(text) {
  const [day, month, year] = text.split("/").map(Number);
  return { year, month, day };
}
