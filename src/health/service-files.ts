// The files that have the system keep the daemon running, and watch it from outside with a timer of their own.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hashOfData } from '../core/hash.js';
import { type Home, isUsualHome } from '../home/paths.js';

export type Manager = 'systemd' | 'launchd';

export interface Service {
  files: { path: string; text: string }[];
  /** Run before the files are written or removed. They may fail, if nothing is installed yet. */
  stop: string[][];
  start: string[][];
}

const WATCH_MINUTES = 10;

/** `program` is Node and demur's script. */
export function serviceFor(manager: Manager, home: Home, program: readonly string[]): Service {
  const name = isUsualHome(home) ? 'demur' : `demur-${hashOfData(home.dir).slice(0, 6)}`;
  const commands = {
    daemon: [...program, 'daemon', '--home', home.dir],
    watch: [...program, 'service', 'watch', '--home', home.dir],
  };
  return (manager === 'systemd' ? systemd : launchd)(name, commands);
}

type Commands = Record<'daemon' | 'watch', string[]>;

function systemd(name: string, { daemon, watch }: Commands): Service {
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

function launchd(name: string, { daemon, watch }: Commands): Service {
  const domain = `gui/${process.getuid?.()}`;
  const string = (text: string): string =>
    `<string>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;
  const agent = (label: string, words: string[], when: string[]): { label: string; path: string; text: string } => ({
    label,
    path: join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`),
    text: [
      '<?xml version="1.0" encoding="UTF-8"?>',
      '<plist version="1.0">',
      '<dict>',
      `  <key>Label</key>${string(label)}`,
      `  <key>ProgramArguments</key><array>${words.map(string).join('')}</array>`,
      `  <key>EnvironmentVariables</key><dict><key>PATH</key>${string(process.env.PATH ?? '')}</dict>`,
      ...when.map((line) => `  ${line}`),
      '</dict>',
      '</plist>\n',
    ].join('\n'),
  });
  const agents = [
    agent(`local.${name}`, daemon, ['<key>KeepAlive</key><true/>', '<key>ThrottleInterval</key><integer>30</integer>']),
    agent(`local.${name}-watch`, watch, [`<key>StartInterval</key><integer>${WATCH_MINUTES * 60}</integer>`]),
  ];
  return {
    files: agents.map(({ path, text }) => ({ path, text })),
    stop: agents.map(({ label }) => ['launchctl', 'bootout', `${domain}/${label}`]),
    start: agents.map(({ path }) => ['launchctl', 'bootstrap', domain, path]),
  };
}
