import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { errorWords } from '../../core/refusal.js';
import { formatBytes } from '../../core/words.js';
import { type Outside, orDenied, refuseMask } from '../../tools/outside.js';
import { textOfHtml, textOfPdf } from '../../tools/parse-apart.js';
import { Offset, partOf, type Tool, tool } from '../../tools/tool.js';
import { withBaseline } from '../expectation.js';
import { gist } from '../network.js';
import { getPage, grantedUrl, isSuccess, LARGEST_PAGE_BYTES, type Page, textOfPage } from './client.js';
import { Expect, request } from './effect.js';

const MOST_PAGES = 100;

interface Loaded {
  lead: string;
  text: string;
}

export function getTool(outside: Outside): Tool {
  const { context, mandate } = outside.request;
  const texts = new Map<string, Loaded>();
  const load = async ({ href, host, pathname }: URL): Promise<Loaded> => {
    const page = await getPage(context.settings, href, mandate.allows).catch((error) => {
      throw outside.noteUnread(href, errorWords(error));
    });
    const text = await readable(page);
    if (!isSuccess(page)) {
      const why = `it answered ${page.status} ${gist(context.redact(text ?? ''))}`.trim();
      const rejectedBy = [400, 422].includes(page.status) ? host + pathname : undefined;
      throw outside.noteUnread(href, why, { missingFrom: page.status === 404 ? host : undefined, rejectedBy });
    }
    if (text === undefined) throw outside.noteUnread(href, `it is not text, but ${page.type || 'of no stated type'}`);
    outside.noteRead(href, host, host + pathname);
    const cut = `only its first ${formatBytes(LARGEST_PAGE_BYTES)} were fetched`;
    if (page.isCut) outside.noteUnread(`the end of ${href}`, cut);
    return {
      lead: context.redact(page.url === href ? '' : `(redirected to ${page.url})\n`),
      text: context.redact(text + (page.isCut ? `\n[cut: ${cut}]` : '')),
    };
  };
  return tool({
    name: 'web_get',
    description: 'Fetches a page, API answer or PDF from an allowed host, as text. Any credential is added for you.',
    input: z.object({ url: z.string().max(2000), offset: Offset }),
    async run({ url: address, offset }) {
      const url = orDenied(() => grantedUrl(address, mandate.allows));
      const loaded = (offset ? texts.get(url.href) : undefined) ?? (await load(url));
      texts.set(url.href, loaded);
      const { text, whole } = partOf(loaded.text, offset);
      return { text: loaded.lead + text, whole, source: `GET ${url.href}`, echoes: url.search };
    },
  });
}

export function requestTool(outside: Outside): Tool {
  const { mandate, context } = outside.request;
  const { allows } = mandate;
  return tool({
    name: 'web_request',
    description:
      'Stages a request that changes something on an allowed host. Give `expect` wherever its result can be read back.',
    input: z.object({
      method: z.enum(['POST', 'PUT', 'PATCH', 'DELETE']),
      url: z.string().max(2000),
      body: z.string().max(100_000).optional(),
      content_type: z
        .string()
        .regex(/^[ -~]+$/)
        .default('application/json'),
      expect: Expect.optional(),
    }),
    async run(input) {
      const { method, url, body, content_type: contentType, expect } = input;
      refuseMask(input);
      if (expect) orDenied(() => grantedUrl(expect.url, allows));
      const path = orDenied(() => grantedUrl(url, allows)).href;
      const effect = { kind: 'request', path, method, contentType, body, key: randomUUID(), expect } as const;
      return outside.stage(request, await withBaseline(request, effect, { ...context, allows }));
    },
  });
}

async function readable(page: Page): Promise<string | undefined> {
  if (page.body.toString('latin1', 0, 5) === '%PDF-')
    return (await textOfPdf(page.body, MOST_PAGES))?.pages.join('\n\n').trim() || undefined;
  const text = textOfPage(page);
  if (text.includes('\0')) return undefined;
  return /html/i.test(page.type) ? textOfHtml(text) : text;
}
