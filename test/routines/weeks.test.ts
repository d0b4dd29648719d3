import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runSpend } from '../../src/store/spend.js';
import { assessed, call, claudeHome, verified, work } from '../support/claude.js';
import { DAY, handIn } from '../support/routines.js';
import { shopWorld } from '../support/shop.js';

test('twelve weeks of six tasks: the model is called to write, to repair once, and for new tickets', async () => {
  const { state, api, smtp, secure, queue, files, settings } = await shopWorld();
  const numbers = (field: string) => `let [next, rows] = ['/orders', []];
    while (next) { const page = JSON.parse((await demur.get('${api.url}' + next)).body); rows.push(...page.data); next = page.next; }
    const paid = rows.filter(({ status }) => status === 'paid');
    demur.report('Revenue ' + sum(paid.map((row) => row.${field})).toFixed(2) + ', refunds ' + (rows.length - paid.length));`;
  const routines = {
    'Pro price': handIn(`const [, price] = /Pro\\D*(\\d+)/.exec(await demur.page('${api.url}/pricing'));
      if ((demur.memory.price ?? price) !== price) demur.report('Pro is ' + price); demur.memory.price = price;`),
    revenue: handIn(numbers('amount'), { speaks: 'every_run' }),
    Remind: handIn(`const spared = await demur.read('spare.txt');
      for (const { id, email, state } of csv(await demur.read('invoices.csv'))) {
        if (state === 'paid' || spared.includes(email) || demur.memory[id]) continue;
        demur.memory[id] = true; demur.mail({ to: email, subject: 'Invoice ' + id, body: 'Please pay.' }); }`),
    certificate: handIn(`const { expires } = await demur.certificate('${secure}');
      if (daysBetween(demur.now, expires) <= 14 && demur.memory.told !== expires) { demur.memory.told = expires; demur.report('Renew'); }`),
    Reconcile:
      handIn(`const totals = new Map(csv(await demur.read('invoices.csv')).map(({ id, total }) => [id, total]));
      for (const row of csv(await demur.read('bank.csv')))
        if (!amount(row.amount).eq(totals.get(row.invoice) ?? 0) && !demur.memory[row.invoice]) demur.report(demur.memory[row.invoice] = 'Stray ' + row.amount);`),
    Triage:
      handIn(`const fresh = JSON.parse((await demur.get('${api.url}/tickets')).body).filter(({ id }) => id > (demur.memory.last ?? 0));
      if (fresh.length > 0) { demur.memory.last = fresh.at(-1).id; demur.handOver(JSON.stringify(fresh)); }`),
  };
  const model = ({ tools, messages: [{ content }] }) => {
    if (tools.at(-1).name === 'submit_assessment') return assessed([work('Do it')]);
    if (content.includes('It needs repair')) return handIn(numbers('total'), { speaks: 'every_run' });
    const [, found] = /what the routine found\n(.*)/.exec(content) ?? [];
    if (found)
      return call('finish', {
        title: 'Triage',
        claims: JSON.parse(found).map(({ text }) => verified(`Answer: ${text}`, 0, text)),
      });
    return Object.entries(routines).find(([words]) => content.split('</task>')[0].includes(words))[1];
  };
  const home = await claudeHome(queue, files, model, settings);
  const events = {
    17: () => Object.assign(state, { price: 25 }),
    20: () => appendFileSync(home.path('invoices.csv'), '4,d@example.com,40.00,unpaid\n'),
    30: () => state.tickets.push({ id: 2, text: 'It came broken' }),
    42: () => Object.assign(state, { field: 'total' }),
    50: () => appendFileSync(home.path('bank.csv'), '9,99.00\n'),
    70: () => state.tickets.push({ id: 3, text: 'Thank you' }),
  };
  home.travelTo(`${new Date(Date.now() + DAY).toISOString().slice(0, 10)}T08:00Z`);
  const [paid, told] = [[], {}];
  for (let day = 0; day < 84; day++, home.travel(DAY)) {
    events[day]?.();
    for (const { taskId, id } of await home.pass()) {
      const { calls } = await home.open(({ store }) => runSpend(store, id));
      if (calls > 0 && day > 7) paid.push([taskId, Math.floor(day / 7) + 1, calls]);
    }
    for (const { id, type, task_id, reason, claims } of home.outbox()) {
      told[task_id] = [
        ...(told[task_id] ?? []),
        type === 'report' ? (reason ?? claims.map(({ text }) => text).join()) : type,
      ];
      expect(['report', 'approval_needed'], reason).toContain(type);
      await home.resolve(id, type === 'report' ? 'ok' : 'yes');
    }
  }
  expect(paid).toEqual([
    ['triage', 5, 1],
    ['numbers', 7, 1],
    ['triage', 11, 1],
  ]);
  expect(told).toEqual({
    price: ['Pro is 25'],
    numbers: Array(told.numbers.length).fill('Revenue 10794.60, refunds 60'),
    chase: ['approval_needed', 'approval_needed'],
    cert: ['Renew'],
    bank: ['Stray 99.00'],
    triage: ['Answer: Where is my order?', 'Answer: It came broken', 'Answer: Thank you'],
  });
  expect(told.numbers.length).toBeGreaterThanOrEqual(11);
  expect(smtp.mails.flatMap(({ recipients }) => recipients)).toEqual(['a@example.com', 'd@example.com']);
}, 240_000);
