// What outlives a reload of this tab. A browser may refuse to store it, and the page works without.

export function recall<Value>(name: string): Value | undefined {
  try {
    // Only `remember` writes it.
    return JSON.parse(sessionStorage.getItem(name) ?? "") as Value;
  } catch {
    return undefined;
  }
}

export function remember(name: string, value: unknown): void {
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    // As above.
  }
}
