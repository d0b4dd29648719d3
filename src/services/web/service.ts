import { grantsOf } from '../../core/grants.js';
import { Blocked } from '../../core/refusal.js';
import { type RoutineCall, routineCall } from '../../tools/tool.js';
import { secretsInHeaders } from '../secrets.js';
import type { Service } from '../service.js';
import { webCredentials } from './credential.js';
import { request } from './effect.js';
import { hostOf, WEB } from './setting.js';

export const web = {
  setting: WEB,
  secrets: (settings) => Object.values(WEB.of(settings)).flatMap(({ headers }) => secretsInHeaders(headers)),
  addresses: (settings) => Object.keys(WEB.of(settings)).flatMap((host) => [host, `https://${host}`, `http://${host}`]),
  grant: 'web:HOST',
  implies: (task, grant) =>
    grant.startsWith('web:') &&
    grantsOf(task, 'web').some((written) =>
      written.startsWith('*.') ? grant.endsWith(`.${hostOf(written.slice(2))}`) : grant === `web:${hostOf(written)}`,
    ),
  require(task) {
    const written = grantsOf(task, 'web').find((each) => !hostOf(each.replace(/^\*\./, '')));
    if (written === undefined) return;
    throw new Blocked(
      `"web:${written}" does not name a host.`,
      'Write it as web:example.com or web:*.example.com, with no path.',
    );
  },
  describe: (task, settings) =>
    grantsOf(task, 'web').map((host) => {
      const probe = WEB.of(settings)[host]?.probe;
      return `GET at once, and other requests after a yes, to ${probe ? new URL(probe).origin : `the host ${host}`}`;
    }),
  async tools(outside) {
    const { getTool, requestTool } = await import('./tools.js');
    const { checkTool } = await import('./checks.js');
    return { reading: [getTool(outside), checkTool(outside)], staging: () => [requestTool(outside)] };
  },
  calls: {
    get: { reads: true, callOf: ([url]) => ({ tool: 'web_get', input: { url, raw: true } }) },
    ...Object.fromEntries(
      ['page', 'probe', 'certificate', 'domain'].map((what): [string, RoutineCall] => [
        what,
        {
          reads: true,
          callOf: ([address, part]) => ({ tool: 'web_check', input: { what, address, part: part ?? undefined } }),
        },
      ]),
    ),
    request: routineCall('stages', 'web_request'),
  },
  effects: { request },
  credentials: { form: 'web:HOST', of: webCredentials },
} satisfies Service;
