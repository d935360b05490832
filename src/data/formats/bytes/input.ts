/** Chunks of bytes from which a reader can take a little, and put back what it has not used. */
export class Input {
  private readonly chunks: AsyncIterator<Buffer>;
  private held?: Buffer;

  constructor(chunks: AsyncIterable<Buffer>) {
    this.chunks = (async function* () {
      yield* chunks;
    })();
  }

  /** Undefined at the end. */
  async next(): Promise<Buffer | undefined> {
    const { held } = this;
    this.held = undefined;
    return held ?? (await this.chunks.next()).value;
  }

  /** The rest of the chunk that `next` last gave. */
  putBack(rest: Buffer): void {
    if (rest.length > 0) this.held = rest;
  }

  /** Fewer bytes only at the end. */
  async take(count: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (let left = count; left > 0; left -= parts[parts.length - 1].length) {
      const chunk = await this.next();
      if (!chunk) break;
      parts.push(chunk.subarray(0, left));
      this.putBack(chunk.subarray(left));
    }
    return Buffer.concat(parts);
  }

  /** Goes on to just past the next zero byte. */
  async skipString(): Promise<void> {
    for (let chunk = await this.next(); chunk; chunk = await this.next()) {
      if (chunk.includes(0)) return this.putBack(chunk.subarray(chunk.indexOf(0) + 1));
    }
  }

  /** Does not wait, since a read from an idle pipe may never return. */
  close(): void {
    this.chunks.return?.().catch(() => {});
  }
}
