import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { expect, test } from 'vitest';
import { programFolders } from '../../src/sandbox/command.js';
import { makeFiles, scratch } from '../support/files.js';
import { makeHome } from '../support/home.js';
import { has } from '../support/receivers.js';

test.runIf(['bwrap', 'socat', 'rg'].every(has))('doctor runs a command in the sandbox (needs bwrap)', async () => {
  const home = makeHome('- task: Count files\n  allow: shell\n');
  const sandbox = async (env = {}) =>
    JSON.parse(String((await home.cli(['doctor', '--json'], { env })).stdout)).checks.find(
      ({ name }) => name === 'sandbox',
    );
  expect(await sandbox()).toMatchObject({ result: 'ok' });

  const bin = scratch();
  const content = '#!/bin/sh\necho "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted" >&2\nexit 1\n';
  makeFiles(bin, { bwrap: { content, mode: 0o755 } });
  expect(await sandbox({ PATH: `${bin}:${process.env.PATH}` })).toMatchObject({
    result: 'failed',
    detail: expect.stringMatching(/RTM_NEWADDR.*Ubuntu 24\.04/),
  });
});

test('the profile for macOS lets a command read the harmless devices, and not all of /dev', () => {
  const profile = wrapCommandWithSandboxMacOS({
    command: 'true',
    needsNetworkRestriction: true,
    readConfig: { denyOnly: ['/'], allowWithinDeny: programFolders([], 'darwin') },
    writeConfig: undefined,
  });
  for (const device of ['null', 'urandom']) expect(profile).toContain(`(subpath "/dev/${device}")`);
  expect(profile).not.toContain('(subpath "/dev")');
});
