// What each type of entry and each standing is called, the same in the terminal and on the page.
import type { EntryType } from './entry.js';
import type { TaskStatus } from './task.js';

export type Label = readonly [words: string, tone: 'green' | 'yellow' | 'red' | 'dim'];

export const ENTRY_LABELS: Record<EntryType, Label> = {
  clarification_needed: ['needs your choice', 'yellow'],
  approval_needed: ['needs your yes', 'yellow'],
  assumption_made: ['done on an assumption', 'green'],
  blocked: ['blocked', 'red'],
  report: ['report', 'green'],
  alert: ['alert', 'red'],
};

export const STATUS_LABELS: Record<TaskStatus, Label> = {
  new: ['not run yet', 'dim'],
  applying: ['in progress', 'yellow'],
  done: ['done', 'green'],
  done_on_assumption: ['done on an assumption', 'green'],
  partial: ['partly done', 'yellow'],
  waiting: ['waiting for you', 'yellow'],
  blocked: ['blocked', 'red'],
  failed: ['failed', 'red'],
  deferred: ['deferred', 'dim'],
  rejected: ['rejected', 'dim'],
  undone: ['undone', 'dim'],
};
