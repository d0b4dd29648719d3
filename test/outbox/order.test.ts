import { expect, test } from 'vitest';
import type { Entry } from '../../src/core/entry.js';
import type { Task } from '../../src/core/task.js';
import { describeTiming, rankEntries } from '../../src/outbox/order.js';

test('urgent entries come first, then near deadlines by date, then the rest by weight', () => {
  const today = '2027-01-04';
  const expected = [
    ['report', 'urgent', { urgent: true }],
    ['blocked', 'was due 2027-01-01', { due: '2027-01-01' }],
    ['approval_needed', 'expires tomorrow', { due: '2027-03-01', expires: '2027-01-05' }],
    ['alert', '', {}],
    ['clarification_needed', '', {}],
    ['approval_needed', 'due 2027-02-01', { due: '2027-02-01' }],
    ['approval_needed', '', {}],
    ['report', '', { due: today }],
  ] as const;
  const tasks = expected.map(([, , more], id) => ({ id: String(id), ...more }) as Task);
  const entries = expected.map(
    ([type, , more], id) => ({ id, taskId: String(id), type, sinceMs: -id, ...more }) as Entry,
  );
  const ranked = rankEntries(entries.toReversed(), tasks, today);
  expect(ranked.map((each) => [each.entry.type, describeTiming(each, today)])).toEqual(
    expected.map(([type, timing]) => [type, timing]),
  );
});
