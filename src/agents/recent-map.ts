const CAPACITY = 256;

/** Ties an event to an earlier one by its id. It forgets the oldest, since a stream may be of any length. */
export class RecentMap<Value> extends Map<string, Value> {
  override set(id: string, value: Value): this {
    super.set(id, value);
    const [oldest] = this.keys();
    if (this.size > CAPACITY && oldest !== undefined) this.delete(oldest);
    return this;
  }
}
