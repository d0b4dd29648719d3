// What a sandboxed command may reach: nothing, or the package hosts that its task is allowed.

export interface Network {
  rules: { allowedDomains: string[]; deniedDomains: string[] };
  /** Shell that is run before the command. */
  setUp: string;
}

/** For npm, pnpm and Yarn; pip and uv then take wheels only, since building a package runs its code. */
const NO_INSTALL_SCRIPTS = [
  'npm_config_ignore_scripts=true',
  'pnpm_config_ignore_scripts=true',
  'YARN_ENABLE_SCRIPTS=false',
  'PIP_ONLY_BINARY=:all:',
  'UV_NO_BUILD=1',
];
/** npm would otherwise post the list of dependencies, and ask about its own updates. */
const NO_EXTRA_REQUESTS = ['npm_config_audit=false', 'npm_config_update_notifier=false'];

export function networkFor(hosts: readonly string[]): Network {
  if (hosts.length === 0) return { rules: { allowedDomains: [], deniedDomains: ['*'] }, setUp: '' };
  return {
    rules: { allowedDomains: hosts.map((host) => (host.includes(':') ? host : `${host}:443`)), deniedDomains: [] },
    // The filtering proxy is the only way out, even to a granted host on this machine or its network.
    setUp: `unset NO_PROXY no_proxy; export ${[...NO_INSTALL_SCRIPTS, ...NO_EXTRA_REQUESTS].join(' ')}; `,
  };
}
