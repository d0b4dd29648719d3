// The engine's thread. Each script gets a new instance of QuickJS, with a memory of its own that can't grow past the
// limit: QuickJS's own setMemoryLimit does not hold.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import { offsetMinutes } from '../core/wall-clock.js';
import { type Ending, type FromThread, MEMORY_MB, type Script, type ThreadData } from './protocol.js';

/** Node has it, and its types come only with the browser's. */
declare const WebAssembly: {
  Module: new (bytes: Buffer) => never;
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } & never;
};

interface Instance {
  vm: QuickJSContext;
  /** The prelude's function. */
  start: QuickJSHandle;
}

const PAGES_A_MB = 16;
const FIRST_MB = 16;
const STACK_BYTES = 500_000;
const LONGEST_ERROR = 500;

const { replies, bell }: ThreadData = workerData;
const wasm = createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm');
const wasmModule = new WebAssembly.Module(readFileSync(wasm));
const realNow = Date.now;

const tell = (message: FromThread): void => parentPort?.postMessage(message);
const guestCode = (name: string): string => readFileSync(new URL(`guest/${name}.js`, import.meta.url), 'utf8');
const prelude = guestCode('prelude');

/** The next script's instance is made while demur records the last one's run. */
let fresh = newInstance();

parentPort?.on('message', async (script: Script) => {
  setClock(script);
  try {
    const ending = run(await fresh, script);
    tell({ ending, isSpoilt: 'error' in ending });
    fresh = newInstance();
  } catch (error) {
    tell({ ending: { error: String(error) }, isSpoilt: true });
  }
});
parentPort?.postMessage('ready');

/** QuickJS asks this thread's Date for the time and the zone. */
function setClock({ nowMs, timezone }: Script): void {
  const aheadMs = nowMs - realNow();
  Date.now = () => realNow() + aheadMs;
  Date.prototype.getTimezoneOffset = function (this: Date): number {
    return -offsetMinutes(this.getTime(), timezone);
  };
}

async function newInstance(): Promise<Instance> {
  const wasmMemory = new WebAssembly.Memory({ initial: FIRST_MB * PAGES_A_MB, maximum: MEMORY_MB * PAGES_A_MB });
  const bounded = newVariant(variant as unknown as QuickJSSyncVariant, { wasmModule, wasmMemory });
  // Nothing is disposed of, since the whole instance is thrown away.
  const vm = (await newQuickJSWASMModuleFromVariant(bounded)).newContext();
  vm.runtime.setMaxStackSize(STACK_BYTES);
  return { vm, start: vm.getProp(vm.unwrapResult(vm.evalCode(prelude, 'demur')), 'start') };
}

function run({ vm, start }: Instance, { name, form, code, given }: Script): Ending {
  const settled = (result: { value: QuickJSHandle; error?: undefined } | { error: QuickJSHandle }): QuickJSHandle => {
    if (result.error) throw new Thrown(result.error);
    vm.runtime.executePendingJobs();
    const state = vm.getPromiseState(result.value);
    if (state.type === 'pending') throw new Thrown(vm.newString('it waits for something that never comes'));
    if (state.type === 'rejected') throw new Thrown(state.error);
    return state.value;
  };
  try {
    if (form === 'syntax') {
      const { error } = vm.evalCode(code, name, { type: 'module', compileOnly: true });
      if (error) throw new Thrown(error);
      return { value: null };
    }
    const main = settled(vm.callFunction(start, vm.undefined, vm.newString(JSON.stringify(given)), ...bridges(vm)));
    const source = form === 'module' ? code : `export default async function () { ${code}\n}`;
    const exported = settled(vm.evalCode(source, name, { type: 'module' }));
    return { value: JSON.parse(vm.getString(settled(vm.callFunction(main, vm.undefined, exported)))) };
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    return endingOf(vm.dump(error.handle), name);
  }
}

class Thrown extends Error {
  constructor(readonly handle: QuickJSHandle) {
    super();
  }
}

/** The prelude's two ways out: a call of the host, and the loading of a library that few scripts need. */
function bridges(vm: QuickJSContext): QuickJSHandle[] {
  return [
    vm.newFunction('call', (call, input) => {
      Atomics.store(bell, 0, 0);
      tell({ call: vm.getString(call), input: JSON.parse(vm.getString(input)) });
      Atomics.wait(bell, 0, 0);
      return vm.newString(receiveMessageOnPort(replies)?.message);
    }),
    vm.newFunction('load', () => vm.evalCode(guestCode('libraries'), 'demur')),
  ];
}

function endingOf(thrown: unknown, script: string): Ending {
  const { name, message, stack } = Object(thrown) as Partial<Error>;
  // With no memory left, QuickJS may not even be able to make the error.
  if (thrown === null || message === 'out of memory') return { error: `it needed more than ${MEMORY_MB} MB of memory` };
  const words = message === undefined ? JSON.stringify(thrown) : name === 'Error' ? message : `${name}: ${message}`;
  const line = Number.parseInt(String(stack).split(`${script}:`)[1] ?? '', 10);
  return { error: String(words).slice(0, LONGEST_ERROR), line: line || undefined };
}
