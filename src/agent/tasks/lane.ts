// Tasks take their turns in the queue's order, until the model is slow. Then those that wait for it step aside into this
// lane, and the pass goes on without them.

const SLOW_CALL_MS = 3000;

export class Lane {
  /** Settles once one call of this pass has been slow. */
  readonly slow: Promise<void>;
  private markSlow: () => void = () => {};
  private readonly tasks = new Map<number, Promise<void>>();
  private readonly failures: unknown[] = [];
  private lastBuild: Promise<void> = Promise.resolve();

  constructor() {
    this.slow = new Promise((resolve) => {
      this.markSlow = resolve;
    });
  }

  get isBusy(): boolean {
    return this.tasks.size > 0;
  }

  has(key: number): boolean {
    return this.tasks.has(key);
  }

  /** Returns what to call once the model has answered. */
  timeCall(): () => void {
    const timer = setTimeout(this.markSlow, SLOW_CALL_MS).unref();
    return () => clearTimeout(timer);
  }

  /** Builds go one at a time, so that each sees the files as the last one left them. Resolves to the end of the turn. */
  async turnToBuild(): Promise<() => void> {
    const before = this.lastBuild;
    let end = (): void => {};
    this.lastBuild = new Promise((resolve) => {
      end = resolve;
    });
    await before;
    return end;
  }

  add(key: number, work: Promise<unknown>): Promise<void> {
    const settled = work.catch((error) => this.failures.push(error)).then(() => void this.tasks.delete(key));
    this.tasks.set(key, settled);
    return settled;
  }

  /** Until one of them ends, or for `waitMs`. */
  async next(waitMs: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      ...this.tasks.values(),
      new Promise((resolve) => {
        timer = setTimeout(resolve, waitMs);
      }),
    ]);
    clearTimeout(timer);
  }

  async drain(): Promise<void> {
    await Promise.all(this.tasks.values());
  }

  /** Trouble with demur's own state ends the pass. */
  rethrow(): void {
    if (this.failures.length > 0) throw this.failures[0];
  }
}
