/** Events that wait for one subscription to take them. Iterating ends when the signal aborts. */
export class Mailbox<Item> {
  private items: Item[] = [];
  private wake: (() => void) | undefined;
  private readonly signal: AbortSignal | undefined;

  constructor(signal: AbortSignal | undefined) {
    this.signal = signal;
    signal?.addEventListener("abort", () => this.wake?.(), { once: true });
  }

  readonly put = (item: Item): void => {
    this.items.push(item);
    this.wake?.();
    this.wake = undefined;
  };

  /** Whether the subscription has dealt with all its mail, and waits for more. */
  get isAwaited(): boolean {
    return this.wake !== undefined;
  }

  /** Waits for mail and takes all of it; null once the subscription has ended. */
  async take(): Promise<Item[] | null> {
    if (this.items.length === 0 && !this.signal?.aborted) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this.signal?.aborted ? null : this.items.splice(0);
  }
}
