#!/usr/bin/env node
// Stands in for `systemctl --user`: starts the daemon's unit with its own command line and variables, and no others.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [, verb, , unit] = process.argv.slice(2);
const pidFile = join(process.env.XDG_CONFIG_HOME, 'pid');

if (verb === 'disable' && existsSync(pidFile)) {
  process.kill(Number(readFileSync(pidFile, 'utf8')));
  rmSync(pidFile);
}
if (verb === 'enable') {
  const lines = readFileSync(join(process.env.XDG_CONFIG_HOME, 'systemd/user', unit), 'utf8').split('\n');
  const wordsOf = (key) =>
    lines
      .filter((line) => line.startsWith(`${key}=`))
      .flatMap((line) => line.match(/"(\\.|[^"])*"/g))
      .map((word) => JSON.parse(word).replaceAll('%%', '%'));
  const [program, ...args] = wordsOf('ExecStart').map((word) => word.replaceAll('$$', '$'));
  const env = {
    HOME: process.env.HOME,
    ...Object.fromEntries(wordsOf('Environment').map((pair) => pair.split(/=(.*)/))),
  };
  const daemon = spawn(program, args, { env, cwd: '/', detached: true, stdio: 'ignore' });
  writeFileSync(pidFile, String(daemon.pid));
  daemon.unref();
}
