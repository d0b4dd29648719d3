// A small shop with six recurring tasks, and sources that change as the days go by.
import { site, tlsServer } from './peers.js';
import { mailReceiver } from './receivers.js';

export async function shopWorld() {
  const state = { price: 20, field: 'amount', tickets: [{ id: 1, text: 'Where is my order?' }] };
  const orders = () =>
    Array.from({ length: 600 }, (_, id) => ({ id, [state.field]: '19.99', status: id % 10 ? 'paid' : 'refunded' }));
  const api = await site({
    'GET /pricing': () => `<h1>Plans</h1><p>Basic: $5 a month</p><p>Pro: $${state.price} a month</p>`,
    'GET /orders': (_response, { line }) => {
      const page = Number(/page=(\d+)/.exec(line)?.[1] ?? 1);
      return { data: orders().slice((page - 1) * 100, page * 100), next: page < 6 ? `/orders?page=${page + 1}` : null };
    },
    'GET /tickets': () => state.tickets,
  });
  const [smtp, secure] = [await mailReceiver(), await tlsServer(60)];
  const web = `allow: "web:${api.host}"`;
  const queue = `- {id: price, task: "Only tell me if the Pro price at ${api.url}/pricing changes", every: daily, ${web}}
- {id: numbers, task: "Give me the revenue and the number of refunds over all orders at ${api.url}/orders", every: monday 07:00, ${web}}
- {id: chase, task: "Remind each customer with an unpaid invoice in invoices.csv once, but never those in spare.txt", every: monday 07:00, allow: mail}
- {id: cert, task: "Keep an eye on the certificate of ${secure}, and give me two weeks' notice", every: daily, allow: "web:${secure}"}
- {id: bank, task: "Reconcile bank.csv with invoices.csv, and tell me of payments that match no invoice", every: daily}
- {id: triage, task: "Triage new tickets at ${api.url}/tickets, and tell me what each needs", every: daily, ${web}}
`;
  const files = {
    'invoices.csv':
      'id,email,total,state\n1,a@example.com,10.00,unpaid\n2,vip@example.com,20.00,unpaid\n3,c@example.com,30.00,paid\n',
    'spare.txt': 'vip@example.com\n',
    'bank.csv': 'invoice,amount\n3,30.00\n',
  };
  return {
    state,
    api,
    smtp,
    secure,
    queue,
    files,
    settings: `timezone: UTC\nsmtp: {url: "${smtp.url}", from: me@example.com}\n`,
  };
}
