import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { errorWords } from '../../core/refusal.js';
import { formatBytes } from '../../core/words.js';
import { redactedJson } from '../../fence/redact.js';
import { type Outside, orDenied, refuseMask } from '../../tools/outside.js';
import { type PageText, textOfHtml, textOfPdf } from '../../tools/parse-apart.js';
import { Offset, partOf, type Tool, tool } from '../../tools/tool.js';
import { withBaseline } from '../expectation.js';
import { gist } from '../network.js';
import { getPage, grantedUrl, isSuccess, LARGEST_PAGE_BYTES, type Page, textOfPage } from './client.js';
import { Expect, request } from './effect.js';
import { isInterstitial } from './interstitial.js';

const MOST_PAGES = 100;

export interface Loaded {
  page: Page;
  /** Masked. */
  text: string;
}

/** Throws Denied unless the answer is a success, and text. */
export async function load(outside: Outside, { href, host, pathname }: URL): Promise<Loaded> {
  const { context, mandate } = outside.request;
  const page = await getPage(context.settings, href, mandate.allows).catch((error) => {
    throw outside.noteUnread(href, errorWords(error));
  });
  const parsed = /html/i.test(page.type) ? await textOfHtml(textOfPage(page), { links: true }) : undefined;
  const text = await readable(page, parsed);
  if (!isSuccess(page)) {
    const why = `it answered ${page.status} ${gist(context.redact(text ?? ''))}`.trim();
    const rejectedBy = [400, 422].includes(page.status) ? host + pathname : undefined;
    throw outside.noteUnread(href, why, { missingFrom: page.status === 404 ? host : undefined, rejectedBy });
  }
  if (text === undefined) throw outside.noteUnread(href, `it is not text, but ${page.type || 'of no stated type'}`);
  if (parsed && isInterstitial(page, parsed))
    throw outside.noteUnread(
      href,
      `it answered with a bot check or an error page: ${gist(context.redact(parsed.main))}`,
    );
  outside.noteRead(href, host, host + pathname);
  const cut = `only its first ${formatBytes(LARGEST_PAGE_BYTES)} were fetched`;
  if (page.isCut) outside.noteUnread(`the end of ${href}`, cut);
  return { page, text: context.redact(text + (page.isCut ? `\n[cut: ${cut}]` : '')) };
}

export function getTool(outside: Outside): Tool {
  const { context, mandate } = outside.request;
  const loads = new Map<string, Loaded>();
  return tool({
    name: 'web_get',
    description: 'Fetches a page, API answer or PDF from an allowed host, as text. Any credential is added for you.',
    input: z.object({
      url: z.string().max(2000),
      raw: z.boolean().optional().describe("A page's HTML"),
      offset: Offset,
    }),
    async run({ url: address, raw, offset }) {
      const url = orDenied(() => grantedUrl(address, mandate.allows));
      const loaded = (offset ? loads.get(url.href) : undefined) ?? (await load(outside, url));
      loads.set(url.href, loaded);
      const { page, text } = loaded;
      const body = raw && /html/i.test(page.type) ? context.redact(textOfPage(page)) : text;
      const part = partOf(body, offset);
      return {
        ...part,
        text: (page.url === url.href ? '' : `(redirected to ${page.url})\n`) + part.text,
        data: () => ({
          status: page.status,
          headers: JSON.parse(redactedJson(page.headers, context.redact)),
          body,
          text,
        }),
        source: `GET ${url.href}`,
        echoes: url.search,
      };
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
      body: z
        .preprocess((value) => (typeof value === 'object' ? JSON.stringify(value) : value), z.string().max(100_000))
        .optional(),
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

async function readable(page: Page, parsed: PageText | undefined): Promise<string | undefined> {
  if (page.body.toString('latin1', 0, 5) === '%PDF-')
    return (await textOfPdf(page.body, MOST_PAGES))?.pages.join('\n\n').trim() || undefined;
  const text = textOfPage(page);
  if (text.includes('\0')) return undefined;
  return /html/i.test(page.type) ? parsed?.text : text;
}
