// Two guards, because either alone has gaps: files that are never read, and values that are masked wherever they turn up.

import { basename } from 'node:path';
import type { Home } from '../home/paths.js';
import { readDotEnv, type Variables } from '../settings/env.js';
import type { Settings } from '../settings/schema.js';

export const NEVER_READ: readonly string[] = [
  ...['.env', '.env.*', '*.env', '.envrc', '.netrc', '.npmrc', '.pypirc', '.pgpass', '.git-credentials', '.htpasswd'],
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.password-store', '.config/gcloud', '.config/gh'],
  ...['id_rsa*', 'id_dsa*', 'id_ecdsa*', 'id_ed25519*', '*.pem', '*.key', '*.p12', '*.pfx', '*.jks', '*.keystore'],
  ...['*.kdbx', '*.tfstate', 'credentials.json', 'secrets.json', 'secrets.yaml', 'secrets.yml'],
];

/** Files that other systems act on by themselves, so that putting one back may come too late. */
export const CONFIG_FILES: readonly string[] = [
  ...['.bashrc', '.bash_profile', '.zshrc', '.zprofile', '.zshenv', '.profile', '.gitconfig', '.config', '.husky'],
  ...['crontab', '*.cron', '*.service', '*.timer', '*.plist', '*.desktop', '*.conf', '.htaccess', 'Caddyfile', '/etc'],
  ...['Dockerfile', 'docker-compose*', 'compose.yaml', 'compose.yml', '*.tf', '.github/workflows', '.gitlab-ci.yml'],
  ...['.vscode', '.claude', '.mcp.json'],
];

const TOKEN_SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(-----END [A-Z ]*PRIVATE KEY-----|$)/,
  /\b(sk-ant-[\w-]{8,}|sk-[\w-]{32,}|[sr]k_live_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|xox[abprs]-[\w-]{10,}|AKIA[A-Z0-9]{16})/,
];
const SECRET_NAME = /KEY|TOKEN|SECRET|PASS(WORD|WD)?$/i;
const SHORTEST_SECRET = 8;

export const MASK = '[secret]';

export type Redact = (text: string) => string;

/** Masks what is in the home's .env, variables and settings with telling names, and anything shaped like a key. */
export function redactor(home: Home, variables: Variables, settings: Settings): Redact {
  // Where a task sends from and to is no secret, even if it is kept in .env.
  const hosts = Object.keys(settings.web).flatMap((host) => [host, `https://${host}`, `http://${host}`]);
  const plain = [settings.smtp?.from, settings.github?.api, ...hosts];
  const values = [
    ...Object.entries(readDotEnv(home).variables).filter(
      ([name, value]) => !/_BASE_URL$|MODEL/.test(name) && !plain.includes(value?.replace(/\/$/, '')),
    ),
    ...[...Object.entries(variables), ...credentialsIn(settings)].filter(
      ([name, value = '']) => SECRET_NAME.test(name) && !value.startsWith('/'),
    ),
  ]
    .map(([, value = '']) => value)
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  const shapes = new RegExp(TOKEN_SHAPES.map(({ source }) => source).join('|'), 'g');
  return (text) => values.reduce((masked, value) => masked.replaceAll(value, MASK), text).replace(shapes, MASK);
}

function credentialsIn({ web, commands, mcpServers, github, smtp }: Settings): [string, string | undefined][] {
  const servers = Object.values(mcpServers);
  const tokens = [...Object.values(web), ...servers]
    .flatMap(({ headers }) => Object.entries(headers))
    .filter(([name]) => SECRET_NAME.test(name) || /auth|cookie/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic|token) +/i, ''));
  const inArguments = [...Object.values(commands).map(({ run }) => run), ...servers.map(({ args }) => args)].flatMap(
    (words) =>
      words.map((word, index) => {
        const [, flag = '', value] =
          /^(--?[\w-]+)[= ](.*)$/s.exec(word.startsWith('-') ? word : `${words[index - 1]} ${word}`) ?? [];
        return (
          (/:\/\/[^/:@]*:([^/@]+)@/.exec(word) ?? /\bBearer (\S+)/.exec(word))?.[1] ??
          (SECRET_NAME.test(flag) ? value : undefined)
        );
      }),
  );
  return [
    ...[...tokens, ...inArguments, github?.token, smtp && new URL(smtp.url).password].map(
      (value): [string, string | undefined] => ['TOKEN', value],
    ),
    ...[...Object.values(commands), ...servers].flatMap(({ env }) => Object.entries(env)),
  ];
}

/** Each string is masked before it is escaped, since a secret with a quote or a line break would not match after. */
export function redactedJson(data: unknown, redact: Redact): string {
  return JSON.stringify(data, (_key, value) => (typeof value === 'string' ? redact(value) : value));
}

/** `.env.example` is there to be read. */
export function isTemplate(path: string): boolean {
  return /^\.env\.(example|sample|template)$/.test(basename(path));
}
