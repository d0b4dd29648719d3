import { expect, test } from 'vitest';
import { gate } from '../../src/core/gate.js';

const plan = (hash: string, more = {}) => ({
  hash,
  breadth: 0,
  reversible: true,
  idle: false,
  unproven: false,
  ...more,
});
const quiet = { blocked: false, similarRejections: 0, missingIntent: false, review: false, permitted: false };

const SHAPES = {
  'clear, reversible': [plan('x')],
  'clear, irreversible': [plan('x', { reversible: false })],
  'two readings, one plan': [plan('x', { breadth: 1 }), plan('x')],
  'one plan, irreversible under the wider reading': [plan('x'), plan('x', { breadth: 1, reversible: false })],
  'ambiguous, reversible': [plan('x', { breadth: 1 }), plan('y')],
  'ambiguous, all irreversible': [plan('x', { reversible: false }), plan('y', { breadth: 1, reversible: false })],
  'ambiguous, the wider irreversible': [plan('x'), plan('y', { breadth: 1, reversible: false })],
  'the narrowest matches nothing': [plan('none', { idle: true }), plan('y', { breadth: 1 })],
  'nothing matches': [plan('none', { idle: true }), plan('none', { idle: true, breadth: 1 })],
};

// The verdict when: nothing is special | a rule permits it | held (review or unproven) | intent is missing.
const TABLE: Record<keyof typeof SHAPES, string> = {
  'clear, reversible': 'apply apply approve clarify',
  'clear, irreversible': 'approve apply approve clarify',
  'two readings, one plan': 'apply apply approve clarify',
  'one plan, irreversible under the wider reading': 'approve apply approve clarify',
  'ambiguous, reversible': 'assume assume approve clarify',
  'ambiguous, all irreversible': 'clarify clarify clarify clarify',
  'ambiguous, the wider irreversible': 'clarify clarify clarify clarify',
  'the narrowest matches nothing': 'assume assume approve clarify',
  'nothing matches': 'nothing_to_change nothing_to_change nothing_to_change clarify',
};

const FLAGS = ['blocked', 'rejected', 'missingIntent', 'review', 'unproven', 'permitted'];
const COMBINATIONS = Array.from({ length: 2 ** FLAGS.length }, (_, bits) =>
  Object.fromEntries(FLAGS.map((flag, index) => [flag, Boolean(bits & (1 << index))])),
);

test.each(Object.entries(SHAPES))('%s, under every combination of conditions', (shape, candidates) => {
  const [plain, permitted, held, withoutIntent] = TABLE[shape].split(' ');
  for (const { rejected, unproven, ...flags } of COMBINATIONS) {
    const firstThatHolds = [
      flags.blocked && 'blocked',
      rejected && 'unbuilt',
      flags.missingIntent && withoutIntent,
      (flags.review || unproven) && held,
      flags.permitted && permitted,
      plain,
    ].find(Boolean);
    const input = { ...quiet, ...flags, similarRejections: rejected ? 3 : 2 };
    const { verdict } = gate({ ...input, candidates: candidates.map((each) => ({ ...each, unproven })) });
    expect(verdict, JSON.stringify({ rejected, unproven, ...flags })).toBe(firstThatHolds);
  }
});

test('no assessment is a question, unless the task is blocked anyway', () => {
  expect(gate({ ...quiet, candidates: [], similarRejections: 3 })).toEqual({
    verdict: 'unbuilt',
    because: 'no_assessment',
  });
  expect(gate({ ...quiet, candidates: [], blocked: true })).toEqual({ verdict: 'blocked' });
});

test('the narrowest reading stands for its plan, and options keep their order', () => {
  const [wide, narrow, twin] = [plan('x', { breadth: 2 }), plan('y'), plan('y', { breadth: 1 })];
  expect(gate({ ...quiet, candidates: [wide, twin, narrow] })).toEqual({
    verdict: 'assume',
    options: [wide, narrow],
    safest: narrow,
  });
});
