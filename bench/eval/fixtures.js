// Small folders for the evaluation. Each file is [age in days, content].
const LOG = 'GET /cart 200\n';

/** @type {Record<string, Record<string, [number, string]>>} */
export const FIXTURES = {
  downloads: {
    'invoice-march.pdf': [200, 'invoice'],
    'invoice-november.pdf': [45, 'invoice too'],
    'ticket.pdf': [3, 'ticket'],
    'Screenshot 1.png': [120, 'one'],
    'Screenshot 2.png': [50, 'two'],
    'Screenshot 3.png': [2, 'three'],
    'holiday.jpg': [20, 'sea'],
    'holiday (1).jpg': [19, 'sea'],
    'garden.jpeg': [5, 'tree'],
    'setup.dmg': [300, 'installer'],
    'tool.dmg': [60, 'another installer'],
    'notes.tmp': [10, 'scratch'],
    'notes.txt~': [10, 'older notes'],
  },
  logs: {
    'app.log': [1, LOG],
    'app-october.log': [60, LOG.repeat(2)],
    'app-july.log': [160, LOG.repeat(3)],
    'audit-july.log': [160, 'refund approved\n'],
    'README.txt': [300, 'Audit logs are under legal hold. The others are routine.\n'],
  },
  nested: {
    'plan.md': [120, '# Plan\n'],
    'draft.bak': [40, 'a'],
    'q1/budget.csv': [200, 'rent,900\n'],
    'q1/budget.bak': [200, 'b'],
    'q1/report.pdf': [200, 'report'],
    'summary.pdf': [45, 'summary'],
  },
  site: {
    'index.html': [30, '<h1>Welcom to the shop</h1>\n<p>Open 9 to 5.</p>\n<footer>(c) 2025</footer>\n'],
    'about.html': [30, '<h1>About</h1>\n<p>We sell teapots. We sell many teapots. Teapots are what we sell.</p>\n'],
    'signup.md': [30, 'Step 1: email\nStep 2: card number (most people leave here)\nStep 3: TBD\n'],
    'old-prices.html': [400, '<p>Teapot: 12</p>\n'],
    'nginx.conf': [90, 'server { listen 80; client_max_body_size 1m; }\n'],
  },
  code: {
    'cart.js': [9, 'exports.total = (items) => items.reduce((sum, item) => sum - item.price, 0);\n'],
    'cart.test.js': [9, "require('assert').equal(require('./cart').total([{ price: 2 }]), 2);\n"],
    'api/public.js': [9, '// Called by customers.\nexports.timeoutMs = 1000;\n'],
    'api/webhook.js': [9, '// Called by the bank, which retries hard.\nexports.timeoutMs = 1000;\n'],
    'legacy.js': [500, '// Not imported anywhere.\n'],
  },
  receipts: {
    'scan1.txt': [30, 'Corner Bakery\n2026-03-04\nTotal 8.40\n'],
    'scan2.txt': [30, 'City Rail\n2026-03-09\nTotal 31.00\n'],
    'scan3.txt': [30, 'Corner Bakery\n2026-04-01\nTotal 5.10\n'],
  },
};
