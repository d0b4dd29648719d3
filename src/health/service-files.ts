// The files that have the system keep the daemon running, and watch it from outside with a timer of their own.

import { homedir } from 'node:os';
import { join } from 'node:path';
import plist, { type PlistObject } from 'plist';
import { hashOfData } from '../core/hash.js';
import { type Home, isUsualHome } from '../home/paths.js';

export type Manager = 'systemd' | 'launchd';

export interface ServiceFiles {
  files: { path: string; text: string }[];
  /** Run before the files are written or removed. They may fail, if nothing is installed yet. */
  stop: string[][];
  start: string[][];
}

const WATCH_MINUTES = 10;

/** `program` is Node and demur's script. */
export function serviceFor(manager: Manager, home: Home, program: readonly string[]): ServiceFiles {
  const name = isUsualHome(home) ? 'demur' : `demur-${hashOfData(home.dir).slice(0, 6)}`;
  const commands = {
    daemon: [...program, 'daemon', '--home', home.dir],
    watch: [...program, 'service', 'watch', '--home', home.dir],
  };
  return (manager === 'systemd' ? systemd : launchd)(name, commands);
}

type Commands = Record<'daemon' | 'watch', string[]>;

function systemd(name: string, { daemon, watch }: Commands): ServiceFiles {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user');
  const quoted = (word: string): string =>
    `"${word.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('%', '%%')}"`;
  const start = (words: string[]): string[] => [
    `ExecStart=${words.map((word) => quoted(word).replaceAll('$', '$$$$')).join(' ')}`,
    `Environment=${quoted(`PATH=${process.env.PATH ?? ''}`)}`,
  ];
  const units = {
    [`${name}.service`]: [
      ...['[Unit]', 'Description=demur', 'StartLimitIntervalSec=0', ''],
      ...['[Service]', ...start(daemon), 'Restart=always', 'RestartSec=30', ''],
      ...['[Install]', 'WantedBy=default.target'],
    ],
    [`${name}-watch.service`]: [
      '[Unit]',
      "Description=Raises the alarm when demur's passes stop",
      '',
      '[Service]',
      'Type=oneshot',
      ...start(watch),
    ],
    [`${name}-watch.timer`]: [
      ...['[Unit]', "Description=Checks on demur's passes", ''],
      ...['[Timer]', `OnCalendar=*:0/${WATCH_MINUTES}`, ''],
      ...['[Install]', 'WantedBy=timers.target'],
    ],
  };
  const enabled = [`${name}.service`, `${name}-watch.timer`];
  return {
    files: Object.entries(units).map(([file, lines]) => ({ path: join(folder, file), text: `${lines.join('\n')}\n` })),
    stop: [['systemctl', '--user', 'disable', '--now', ...enabled]],
    start: [
      ['systemctl', '--user', 'daemon-reload'],
      ['systemctl', '--user', 'enable', '--now', ...enabled],
    ],
  };
}

function launchd(name: string, { daemon, watch }: Commands): ServiceFiles {
  const domain = `gui/${process.getuid?.()}`;
  const agent = (label: string, words: string[], when: PlistObject): { label: string; path: string; text: string } => ({
    label,
    path: join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`),
    text: `${plist.build({ Label: label, ProgramArguments: words, EnvironmentVariables: { PATH: process.env.PATH ?? '' }, ...when })}\n`,
  });
  const agents = [
    agent(`local.${name}`, daemon, { KeepAlive: true, ThrottleInterval: 30 }),
    agent(`local.${name}-watch`, watch, { StartInterval: WATCH_MINUTES * 60 }),
  ];
  return {
    files: agents.map(({ path, text }) => ({ path, text })),
    stop: agents.map(({ label }) => ['launchctl', 'bootout', `${domain}/${label}`]),
    start: agents.map(({ path }) => ['launchctl', 'bootstrap', domain, path]),
  };
}
