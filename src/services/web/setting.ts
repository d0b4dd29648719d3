import { section, WebAddress } from '../../home/fields.js';
import { HeaderValues, named, setting } from '../setting.js';

const WebHosts = named(
  section({ headers: HeaderValues, probe: WebAddress.optional() }),
  'takes { HOST: { headers: ... } }',
).superRefine((hosts, context) => {
  for (const [host, { probe }] of Object.entries(hosts)) {
    const fault = (message: string): void => context.addIssue({ code: 'custom', path: [host], message });
    if (hostOf(host) !== host) fault('must be a host in small letters, such as api.example.com');
    else if (probe && URL.canParse(probe) && new URL(probe).host !== host) fault('has a probe on another host');
  }
});

export const WEB = setting('web', 'Credentials, by host.', WebHosts);

/** A host as an address has it, with its port unless that is the usual one. Undefined if there is more than a host. */
export function hostOf(written: string): string | undefined {
  const address = /^https?:\/\//i.test(written) ? written : `https://${written}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.href === `${url?.origin}/` && !url.host.includes('*') ? url.host : undefined;
}
