import { startJira } from './jira.js';
import { startLinear } from './linear.js';
import { example } from './peers.js';

export const TRACKERS = ['Jira', 'Linear'] as const;

/** A stand-in, and the manual's example pointed at it. */
export async function documentedTracker(name: (typeof TRACKERS)[number]) {
  const tracker = name === 'Jira' ? await startJira() : await startLinear();
  const { queue, settings } = example(name, {
    '~/code/shop': '../work',
    'https://shop.atlassian.net': tracker.url,
    'https://api.linear.app': tracker.url,
  });
  return { tracker, queue, settings: settings.replace(/\$\{\w+}/, tracker.state.token) };
}
