import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const DAY = 86_400_000;

/** A folder on another file system than the temporary one, where the machine has such a thing. */
export const OTHER_DISK =
  fs.existsSync('/dev/shm') && fs.statSync('/dev/shm').dev !== fs.statSync(tmpdir()).dev ? '/dev/shm' : undefined;

export function scratch(parent = tmpdir()) {
  const dir = fs.realpathSync(fs.mkdtempSync(join(parent, 'demur-test-')));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Each value is an age in days, a content, or both. A name that ends in / is a folder. */
export type Files = Record<string, number | string | { age?: number; content?: string | Buffer; mode?: number }>;

export function makeFiles(dir: string, files: Files, nowMs = Date.now()) {
  for (const [name, given] of Object.entries(files)) {
    const spec = typeof given === 'number' ? { age: given } : typeof given === 'string' ? { content: given } : given;
    const path = join(dir, name);
    fs.mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (!name.endsWith('/')) fs.writeFileSync(path, spec.content ?? `content of ${name}`, { mode: spec.mode });
    const time = new Date(nowMs - (spec.age ?? 0.001) * DAY);
    fs.utimesSync(path, time, time);
  }
}

/** Every file and link, and every empty folder, by relative path. */
export function listing(dir: string, prefix = ''): string[] {
  return fs
    .readdirSync(join(dir, prefix), { withFileTypes: true })
    .flatMap((entry) => {
      const name = prefix + entry.name;
      if (!entry.isDirectory()) return name;
      const inside = listing(dir, `${name}/`);
      return inside.length > 0 ? inside : `${name}/`;
    })
    .sort();
}

/** Names, bytes, modes and the files' modification times. */
export function tree(dir: string) {
  return Object.fromEntries(
    listing(dir).map((name) => {
      const path = join(dir, name);
      const stats = fs.lstatSync(path);
      if (stats.isSymbolicLink()) return [name, { link: fs.readlinkSync(path) }];
      if (!stats.isFile()) return [name, { mode: stats.mode }];
      return [name, { content: fs.readFileSync(path, 'latin1'), mode: stats.mode, mtime: Math.round(stats.mtimeMs) }];
    }),
  );
}

/** Permissions do not bind root, so a test of them runs as nobody, in a folder handed over to nobody. */
export async function unprivileged<T>(dir: string, work: () => Promise<T>) {
  if (process.getuid?.() !== 0) return work();
  for (const name of ['', ...fs.readdirSync(dir, { recursive: true })])
    fs.lchownSync(join(dir, String(name)), 65534, 0);
  fs.chmodSync(process.env.HOME ?? '', 0o755);
  process.seteuid?.(65534);
  try {
    return await work();
  } finally {
    process.seteuid?.(0);
  }
}
