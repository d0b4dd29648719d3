const REMEMBERED_MS = 5000;

export type Once<T> = (key: string, work: () => Promise<T>) => Promise<T>;

/**
 * A double click sends a form twice, and the browser shows only the second reply. So a request that repeats one which is
 * under way, or has just succeeded, gets that one's result.
 */
export function sharingRepeats<T>(hasSucceeded: (result: T) => boolean): Once<T> {
  const recent = new Map<string, Promise<T>>();
  return (key, work) => {
    const known = recent.get(key);
    if (known) return known;
    const result = work();
    const forget = (): boolean => recent.delete(key);
    recent.set(key, result);
    result.then((value) => (hasSucceeded(value) ? setTimeout(forget, REMEMBERED_MS).unref() : forget()), forget);
    return result;
  };
}
