// Runs inside QuickJS before each script, and sets up its globals. Nothing here is trusted: the host checks every call.
import type { Given, Reply } from '../protocol.js';
import { helpers } from './helpers.js';
import type * as Libraries from './libraries.js';

type Main = (exported: { default?: unknown }) => Promise<string>;

export function start(json: string, call: (name: string, input: string) => string, load: () => typeof Libraries): Main {
  const { inputs: count = 0, routine }: Given = JSON.parse(json);
  const ask = (name: string, input: unknown): unknown => {
    const reply: Reply = JSON.parse(call(name, JSON.stringify(input ?? null)));
    if ('error' in reply) throw new Error(reply.error);
    return reply.value;
  };
  const printed: string[] = [];
  const print = (...values: unknown[]): void => void printed.push(values.map(asText).join(' '));
  // Fetched when first used, so that the host knows which were.
  const inputs: unknown[] = [];
  for (let index = 0; index < count; index++) {
    let text: unknown;
    Object.defineProperty(inputs, index, { enumerable: true, get: () => (text ??= ask('input', index)) });
  }
  Object.defineProperties(globalThis, helpers(load));
  Object.assign(globalThis, { inputs, print, console: { log: print, warn: print, error: print } });

  return async ({ default: main }) => {
    if (typeof main !== 'function') throw new Error('it has no "export default" function');
    if (routine) {
      const demur = { memory: JSON.parse(routine.memory), now: routine.now };
      for (const { name, reads } of routine.calls) {
        const method = (...args: unknown[]): unknown => ask(name, args);
        Object.assign(demur, { [name]: reads ? async (...args: unknown[]) => method(...args) : method });
      }
      await main(demur, routine.settings);
      return JSON.stringify(JSON.stringify(demur.memory, onlyJson));
    }
    const returned = await main();
    if (returned !== undefined) print(returned);
    return JSON.stringify(printed.join('\n'));
  };
}

function asText(value: unknown): string {
  const plain = (_key: string, each: unknown): unknown =>
    typeof each === 'bigint' ? String(each) : each instanceof Map || each instanceof Set ? [...each] : each;
  const isWrittenAsText =
    typeof value !== 'object' || (value !== null && 'toJSON' in value && !(value instanceof Date));
  return isWrittenAsText ? String(value) : JSON.stringify(value, plain);
}

/** A Set or a Map would come back empty, and everything would seem new. */
function onlyJson(key: string, value: unknown): unknown {
  const isLost = value instanceof Set || value instanceof Map || value instanceof Promise;
  if (isLost) throw new Error(`demur.memory holds only JSON, and "${key}" is a ${value.constructor.name}`);
  return value;
}
