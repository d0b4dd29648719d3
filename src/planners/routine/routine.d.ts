// The types of a routine. Start your file like this, and an editor completes the rest:
//
//   /** @type {import('../state/routine.js').Routine} */
//   export default async function (demur) { ... }

export type Routine = (demur: Demur) => Promise<void> | void;

/** Paths start at the task's first folder. A call that fails throws; even if that is caught, the run is not done. */
export interface Demur {
  /** Lasts from run to run, as JSON of up to 1 MB. It starts as {}, and is saved only once the run has worked. */
  // biome-ignore lint/suspicious/noExplicitAny: the routine chooses its shape
  memory: Record<string, any>;
  /** The run's time, as ISO text with the home's offset. */
  now: string;
  /** Tells the person, the conclusion first. A run that reports and stages nothing is silent. */
  report(text: string, options?: { urgent?: boolean }): void;
  /** Claude does this run, starting from the text. The routine may then stage nothing itself. */
  handOver(text: string): void;

  /** The whole text of a file or PDF. */
  read(path: string, options?: { encoding?: 'windows-1252' }): Promise<string>;
  exists(path: string): Promise<boolean>;
  list(path: string, options?: { deep?: boolean; glob?: string }): Promise<Listed[]>;
  search(text: string, path: string, options?: { glob?: string }): Promise<string>;
  /** A line for each file, with its size and SHA-256. */
  inspect(paths: string[]): Promise<string>;
  git(
    show: 'status' | 'diff' | 'log' | 'branches' | 'tags' | 'unpushed',
    path: string,
    options?: { since?: string },
  ): Promise<string>;
  disk(path?: string): Promise<{ percent: number; usedBytes: number; freeBytes: number; text: string }>;

  /** These are staged, for the gate. Later reads see them. */
  write(path: string, text: string): void;
  edit(path: string, old: string, replacement: string, options?: { all?: boolean }): void;
  move(from: string, to: string): void;
  delete(path: string): void;

  /** With `allow: shell`. It runs in a copy of the files, and what it changes is staged. */
  shell(command: string): Promise<{ exit: number | 'timed out'; output: string }>;

  /** With `allow: git`. `isInUse`: it is checked out, and can't be deleted. */
  branches(
    path?: string,
  ): Promise<{ name: string; commit: string; date: string; isMain: boolean; isMerged: boolean; isInUse: boolean }[]>;
  deleteBranch(name: string, options?: { path?: string }): void;
  /** Call it first. Files then show HEAD, and changes to them become one commit on a new branch. */
  commit(message: string): void;
  /** With no `at`, a tag or a push is of this run's commit, or else of HEAD. */
  tag(name: string, options?: { message?: string; at?: string; path?: string }): void;
  /** With `allow: push:REMOTE`. All but the first are staged. */
  remoteRefs(
    options?: Remote,
  ): Promise<{ name: string; type: 'branch' | 'tag'; object: string; isMain: boolean; isMerged: boolean }[]>;
  pushTag(name: string, options?: Remote): void;
  pushBranch(name: string, options?: Remote & { at?: string }): void;
  deleteRemoteBranch(name: string, options?: Remote): void;

  /** With `allow: web:HOST`. `text` is a page as text. It throws unless the status is 2xx. */
  get(url: string): Promise<{ status: number; headers: Record<string, string>; body: string; text: string }>;
  /** A page's words without links, or those of one part: a heading's words, #id or .class. */
  page(url: string, part?: string): Promise<string>;
  /** Whether it is up. It does not throw if it is down. */
  probe(url: string): Promise<{ ok: boolean; status?: number; error?: string }>;
  /** `host` may have a port. */
  certificate(host: string): Promise<{ expires: string; problem?: string }>;
  domain(name: string): Promise<{ expires: string }>;
  /** Staged. `expect` is the state that a GET should show afterwards. */
  request(request: {
    method: 'POST' | 'PUT' | 'PATCH' | 'DELETE';
    url: string;
    body?: string | object;
    content_type?: string;
    expect?: Expected & { url: string };
  }): void;

  /** With `allow: mail`. Staged. `attach` takes paths. */
  mail(mail: {
    to: string | string[];
    cc?: string[];
    bcc?: string[];
    subject: string;
    body: string;
    attach?: string[];
  }): void;
  /** With `allow: command:NAME`. A read-only one runs now and gives its output; any other is staged. */
  command(name: string, args?: Record<string, string>): Promise<string>;
  /** With `allow: mcp:NAME`. A read-only tool runs now and gives its result; any other is staged. */
  mcp(
    server: string,
    tool: string,
    args?: object,
    options?: { expect?: Expected & { tool: string; arguments: object } },
  ): Promise<string>;
  /** With `allow: mailbox:NAME`. The latest 500 at most, of INBOX unless `folder` is given. `new` gives up to 100 that have come since the last run that worked, and takes no filter. */
  messages(search?: MailSearch): Promise<MessageSummary[]>;
  message(id: string): Promise<Message>;
  thread(id: string): Promise<Message[]>;
  /** Its text. Attachments are counted from 1. */
  attachment(id: string, number: number): Promise<string>;
  mailFolders(mailbox?: string): Promise<string[]>;
  /** These are staged. Filing, flags, drafts and saved files need no yes. */
  changeMessages(
    ids: string[],
    change: { moveTo?: string; delete?: boolean; seen?: boolean; flagged?: boolean; answered?: boolean },
  ): void;
  writeMessage(mail: {
    replyTo?: string;
    mailbox?: string;
    to?: string | string[];
    subject?: string;
    body: string;
    attach?: string[];
    draft?: boolean;
  }): void;
  saveAttachment(id: string, number: number, path: string): void;
  unsubscribe(id: string): void;
  /** The task's ticket and its comments. */
  ticket(): Promise<string>;
}

/** `name` starts at the folder that was listed, and `path` is what other calls take. */
export interface Listed {
  name: string;
  path: string;
  type: 'file' | 'folder' | 'other';
  bytes: number;
  modified: string;
}

export type MailSearch = Partial<
  Record<'mailbox' | 'folder' | 'from' | 'to' | 'subject' | 'text' | 'since' | 'before', string> &
    Record<'new' | 'seen' | 'flagged' | 'answered' | 'isList', boolean> & { most: number }
>;
export type MessageSummary = Record<'id' | 'from' | 'subject' | 'date', string> &
  Record<'seen' | 'flagged' | 'answered' | 'isList', boolean> & { to: string[] };
export type Message = MessageSummary & { text: string; attachments: { name: string; type: string; bytes: number }[] };

/** By default, origin of the first folder. */
export interface Remote {
  remote?: string;
  path?: string;
}

export interface Expected {
  fields?: { field: string; equals: string | number | boolean }[];
  contains?: string;
}

/** An exact decimal, from big.js. */
export interface Decimal
  extends Record<'plus' | 'minus' | 'times' | 'div', (other: Amount) => Decimal>,
    Record<'eq' | 'gt' | 'gte' | 'lt' | 'lte', (other: Amount) => boolean> {
  abs(): Decimal;
  round(places?: number): Decimal;
  toFixed(places?: number): string;
}
type Amount = Decimal | string | number;
type Moment = string | number | Date;

declare global {
  function csv(
    text: string,
    options?: { delimiter?: string; skip?: number; ragged?: boolean },
  ): Record<string, string>[];
  function toCsv(rows: object[]): string;
  function Big(value: Amount): Decimal;
  /** Reads "$1,200.50", or "1.200,50" with a comma for the mark. */
  function amount(value: Amount, decimalMark?: '.' | ','): Decimal;
  function sum(values: Amount[]): Decimal;
  /** YYYY-MM-DD in the home's zone; today, with no argument. Text must be in ISO form. */
  function day(moment?: Moment): string;
  function addDays(from: Moment, count: number): string;
  function daysBetween(from: Moment, to: Moment): number;
}
