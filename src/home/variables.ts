import { existsSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import type { Home } from './paths.js';
import { decodeText } from './text-file.js';

export type Variables = Record<string, string | undefined>;

/** The environment, then the home's .env for whatever that leaves unset or empty. */
export function readVariables(home: Home): Variables {
  return { ...readDotEnv(home), ...Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)) };
}

export function readDotEnv(home: Home): Variables {
  return existsSync(home.secrets) ? { ...parseEnv(decodeText(readFileSync(home.secrets))) } : {};
}
