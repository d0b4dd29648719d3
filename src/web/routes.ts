// Every GET only looks. Every change is a POST that calls what the matching command calls, and then redirects, so that
// reloading repeats nothing.

import { readFileSync } from 'node:fs';
import { type Context, Hono } from 'hono';
import * as z from 'zod';
import type { Agent, Open } from '../agent/agent.js';
import { dropRoutine } from '../agent/answer/routines.js';
import { revokeRule } from '../agent/answer/rules.js';
import { publishViews } from '../agent/publish.js';
import { findTask } from '../agent/tasks/find.js';
import { undoTask } from '../agent/undo.js';
import { Refusal } from '../core/refusal.js';
import { packagePath } from '../home/package.js';
import { describeRule } from '../memory/rules.js';
import { setPaused } from '../store/pause.js';
import { allTasks } from '../store/tasks.js';
import { answer, closeListedReports } from './answer.js';
import { editRoutes } from './edit-form.js';
import { entryPage } from './entry-page.js';
import { healthPage } from './health-page.js';
import { historyPage, runPage } from './history-page.js';
import { inboxPage } from './inbox-page.js';
import { type Fragment, layout, type Page, type Visit } from './layout.js';
import { type Notice, noticeOf } from './notice.js';
import { sharingRepeats } from './once.js';
import { routinesPage } from './routines-page.js';
import { rulesPage } from './rules-page.js';

const Count = z.coerce.number().int().positive();
const MOST_NOTICES = 50;

export function routes(base: string, open: Open): Hono {
  const notices = new Map<number, Notice>();
  let lastNotice = 0;
  const once = sharingRepeats<Notice>(({ isRefusal }) => !isRefusal);

  const showing = (page: (visit: Visit, context: Context) => Page | Promise<Page>) => (context: Context) =>
    open(async (agent): Promise<Fragment> => {
      const visit = { agent, base, page: Count.catch(1).parse(context.req.query('page')) };
      return layout(base, await page(visit, context), notices.get(Number(context.req.query('said'))), agent);
    }).then((body) => context.html(body));

  const doing =
    (then: string, act: (agent: Agent, form: unknown, id: number) => Promise<Notice>) => async (context: Context) => {
      const form = await context.req.parseBody({ all: true });
      const id = Number(context.req.param('id'));
      const work = (): Promise<Notice> => open((agent) => act(agent, form, id)).catch(noticeOf);
      // A form with no fields, such as Pause, may well be meant a second time.
      const isRepeatable = Object.keys(form).length === 0 && Number.isNaN(id);
      const notice = await (isRepeatable ? work() : once(JSON.stringify([context.req.path, form]), work));
      notices.set(++lastNotice, notice);
      notices.delete(lastNotice - MOST_NOTICES);
      const query = new URLSearchParams({ ...notice.leadsTo?.query, said: String(lastNotice) });
      return context.redirect(`${base}${notice.leadsTo?.path ?? then}?${query}`, 303);
    };

  return new Hono({ strict: false })
    .get('/style.css', (context) =>
      context.body(readFileSync(packagePath('src/web/style.css'), 'utf8'), 200, { 'content-type': 'text/css' }),
    )
    .get('/', showing(inboxPage))
    .get(
      '/entries/:id{[0-9]+}',
      showing((visit, context) => entryPage(visit, Number(context.req.param('id')), context.req.queries())),
    )
    .route('/', editRoutes(base, open))
    .get('/history', showing(historyPage))
    .get(
      '/runs/:id{[0-9]+}',
      showing((visit, context) => runPage(visit, Number(context.req.param('id')))),
    )
    .get('/routines', showing(routinesPage))
    .post('/routines/forget', doing('/routines', forget))
    .get('/rules', showing(rulesPage))
    .get('/health', showing(healthPage))
    .post('/entries/:id{[0-9]+}', doing('/', answer))
    .post('/reports/close', doing('/', closeListedReports))
    .post('/runs/:id{[0-9]+}/undo', doing('/history', undo))
    .post('/rules/:id{[0-9]+}/revoke', doing('/rules', revoke))
    .post('/pause', doing('/health', pausing(true)))
    .post('/resume', doing('/health', pausing(false)))
    .get('*', (context) =>
      context.html(
        layout(base, { title: 'Not found', body: [] }, { isRefusal: true, lines: ['There is no such page.'] }),
        404,
      ),
    )
    .onError((error, context) => {
      const status = error instanceof Refusal && error.exitCode === 2 ? 404 : 500;
      return context.html(layout(base, { title: 'That did not work', body: [] }, noticeOf(error)), status);
    });
}

async function undo(agent: Agent, form: unknown, runId: number): Promise<Notice> {
  const { run, warnings } = await undoTask(agent, z.object({ task: z.string() }).parse(form).task, { runId });
  return { runs: [run], lines: warnings };
}

async function revoke(agent: Agent, _form: unknown, id: number): Promise<Notice> {
  const rule = revokeRule(agent, id);
  return { lines: [`Revoked rule ${id}: ${describeRule(rule)}`, ...(await publishViews(agent))] };
}

async function forget(agent: Agent, form: unknown): Promise<Notice> {
  const { key, text } = findTask(allTasks(agent.store), z.object({ task: z.string() }).parse(form).task);
  dropRoutine(agent, key);
  return { lines: [`"${text}" starts afresh at its next run.`] };
}

function pausing(paused: boolean): (agent: Agent) => Promise<Notice> {
  return async ({ store, now }) => {
    setPaused(store, paused, now());
    return { lines: [paused ? 'Paused, after the step in flight.' : 'Resumed. The next pass carries on.'] };
  };
}
