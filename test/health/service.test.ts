import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { forgetServiceStart, noteServiceStart, proveService } from '../../src/agent/service-proof.js';
import { installService } from '../../src/health/service.js';
import { serviceFor } from '../../src/health/service-files.js';
import { homeAt } from '../../src/home/paths.js';
import { listing, makeFiles, scratch } from '../support/files.js';
import { CLI, makeHome } from '../support/home.js';
import { has } from '../support/receivers.js';

const ODD_NAME = 'my "100%" $HOME & <co>';
const onLinux = test.runIf(process.platform === 'linux');

function systemdUser(queue: string, more = {}) {
  const root = scratch();
  makeFiles(root, { [`${ODD_NAME}/queue.yaml`]: queue, 'work/a.txt': 1 });
  mkdirSync(join(root, 'bin'));
  symlinkSync(resolve('test/support/systemctl.js'), join(root, 'bin/systemctl'));
  const env = { XDG_CONFIG_HOME: root, PATH: `${root}/bin:${process.env.PATH}`, ...more };
  const { cli } = makeHome('');
  const service = (...args: string[]) => cli(['service', ...args, '--home', join(root, ODD_NAME)], { env });
  onTestFinished(async () => void (await service('uninstall')));
  const units = () =>
    listing(root)
      .filter((name) => name.startsWith('systemd/') && !name.endsWith('/'))
      .map((name) => join(root, name));
  return { root, service, units };
}

onLinux('install ends once the service has run a pass and read its folders, the second time too', async () => {
  const { root, service, units } = systemdUser('- task: Count files\n  in: ../work\n');
  expect([(await service('install', '--print')).stdout, units()]).toEqual([
    expect.stringContaining('KillMode=mixed'),
    [],
  ]);
  expect((await service('install')).stdout).toContain(`It has run a pass, and can read ${root}/work.`);
  expect(JSON.parse(String((await service('install', '--json')).stdout)).folders).toEqual([`${root}/work`]);
  expect(units().map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  await service('uninstall');
  expect(units()).toEqual([]);
});

test.runIf(process.platform === 'linux' && has('systemd-analyze'))(
  'the units pass systemd-analyze, and install names a folder that the service cannot read (needs systemd-analyze)',
  async () => {
    const { root, service, units } = systemdUser('- task: Count files\n  in: ../gone\n');
    expect(await service('install')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`can't read ${root}/gone`),
    });
    const env = { ...process.env, XDG_RUNTIME_DIR: root };
    const verified = spawnSync('systemd-analyze', ['verify', '--user', ...units()], { encoding: 'utf8', env });
    expect([verified.status, verified.stderr.split('\n').filter((line) => line.includes('demur'))]).toEqual([0, []]);
  },
);

test('the units name no version of Node, and carry proxies and certificates but no key', () => {
  const variables = { https_proxy: 'me:50%25@proxy.example:3128', NODE_EXTRA_CA_CERTS: '/ca.pem', A_KEY: 'secret' };
  for (const { text } of serviceFor('systemd', homeAt(scratch()), CLI, variables).files.slice(0, 2)) {
    expect(text).toContain('ExecStart="/usr/bin/env" "node" ');
    expect(text).toContain('Environment="https_proxy=http://me:50%%25@proxy.example:3128"');
    expect(text).toContain('Environment="NODE_EXTRA_CA_CERTS=/ca.pem"');
    expect(text).not.toContain('secret');
  }
});

test('a service that never starts, or never ends a pass, is not called working; macOS is told its privacy setting', async () => {
  const home = makeHome('- Count files');
  const prove = () => home.open((agent) => proveService(agent, ['tail', 'log'], { patienceMs: 1, platform: 'darwin' }));
  await home.open(forgetServiceStart);
  await expect(prove()).rejects.toMatchObject({
    text: { reason: 'The service has not started.', fix: 'See why with `tail log`.' },
  });
  await home.open(noteServiceStart);
  await expect(prove()).rejects.toThrow('has not finished a pass');
  home.setQueue('- task: Count files\n  in: ../gone\n');
  await home.open(forgetServiceStart);
  await home.open(noteServiceStart);
  await expect(prove()).rejects.toMatchObject({ text: { fix: expect.stringContaining('Full Disk Access') } });
});

test('launchd is asked again while the old agent is still going', async () => {
  const root = scratch();
  const content = `#!/bin/sh\necho "$1" >> ${root}/calls\n[ "$(wc -l < ${root}/calls)" -gt 4 ] || exit 5\n`;
  makeFiles(root, { 'bin/launchctl': { content, mode: 0o755 } });
  vi.stubEnv('PATH', `${root}/bin:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  await installService(serviceFor('launchd', homeAt(root), CLI, {}));
  expect(readFileSync(join(root, 'calls'), 'utf8')).toBe('bootout\n'.repeat(2) + 'bootstrap\n'.repeat(4));
});

test.runIf(has('python3'))(
  'the launchd agents are property lists that keep odd paths whole (needs python3)',
  async () => {
    const dir = join(scratch(), ODD_NAME);
    const { files } = await makeHome('').json('service', 'install', '--print', '--for', 'launchd', '--home', dir);
    const parse = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
    const StandardErrorPath = expect.stringMatching(/Library\/Logs\/demur-\w+\.log$/);
    expect(
      files.map(({ text }) =>
        JSON.parse(spawnSync('python3', ['-c', parse], { input: text, encoding: 'utf8' }).stdout),
      ),
    ).toMatchObject([
      { KeepAlive: true, StandardErrorPath, ProgramArguments: expect.arrayContaining(['daemon', dir]) },
      { StartInterval: 600, StandardErrorPath, ProgramArguments: expect.arrayContaining(['watch', dir]) },
    ]);
  },
);
