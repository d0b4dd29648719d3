// A PDF, an image or a web page is a stranger's file, and parsing one can take any time and memory. So each gets a thread that
// can be ended.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { partNamed } from './page-parts.js';

const PATIENCE_MS = 30_000;

const PDF = `async (library, { content, mostPages }) => {
  const pdf = await library.getDocumentProxy(content, { verbosity: 0, isEvalSupported: false });
  const pages = [];
  for (let number = 1; number <= Math.min(pdf.numPages, mostPages); number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    pages.push(items.map((item) => (item.str ?? '') + (item.hasEOL ? '\\n' : '')).join(''));
  }
  return { pages, pageCount: pdf.numPages };
}`;
const HTML = `async (library, { html, links, selector }) => {
  const convert = (more, baseElements) => library.convert(html, {
    wordwrap: false,
    baseElements,
    selectors: [
      { selector: 'img', format: 'skip' },
      { selector: 'a', options: { ignoreHref: !links } },
      { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false, maxColumnWidth: 10000 } },
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: 'h' + level, options: { uppercase: false } })),
      ...more.map((selector) => ({ selector, format: 'skip' })),
    ],
  });
  const only = (...selectors) => ({ selectors, returnDomByDefault: false });
  return {
    text: convert([], selector ? only(selector) : { selectors: ['body'] }),
    headline: convert([], only('title', 'h1')),
    main: convert(['a', 'nav', 'footer', 'aside', 'noscript', 'title'], { selectors: ['body'] }).replace(/^\\s*\\*\\s*$/gm, '').trim(),
  };
}`;

/** `main` is without menus and links, and `headline` is its title and top headings. */
const PageText = z.object({ text: z.string(), headline: z.string(), main: z.string() });
export type PageText = z.infer<typeof PageText>;

const PdfText = z.object({ pages: z.array(z.string()), pageCount: z.number() });

/** Undefined for a PDF that is damaged, locked or too much work. */
export async function textOfPdf(content: Buffer, mostPages: number): Promise<z.infer<typeof PdfText> | undefined> {
  return PdfText.safeParse(await apart('unpdf', PDF, { content: new Uint8Array(content), mostPages })).data;
}

/** With a `selector`, the text is only that of the elements that it picks. */
export async function textOfHtml(
  html: string,
  options: { links: boolean; selector?: string },
): Promise<PageText | undefined> {
  return PageText.safeParse(await apart('html-to-text', HTML, { html, ...options })).data;
}

export async function partOfHtml(html: string, name: string): Promise<string | undefined> {
  return z.string().safeParse(await apart('htmlparser2', `async (...all) => (${partNamed})(...all)`, { html, name }))
    .data;
}

/** Runs `parse`, the source of a function, on the library and the input. Gives nothing usable if that fails. */
export async function apart(library: string, parse: string, input: unknown): Promise<unknown> {
  const program = `
    const { parentPort, workerData: { library, input } } = require('node:worker_threads');
    (${parse})(require(library), input).catch(() => null).then((result) => parentPort.postMessage(result));`;
  const worker = new Worker(program, {
    eval: true,
    workerData: { library: createRequire(import.meta.url).resolve(library), input },
    env: {},
    execArgv: [],
    stdout: true,
    resourceLimits: { maxOldGenerationSizeMb: 512 },
  });
  try {
    return (await once(worker, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) }))[0];
  } catch {
    return undefined;
  } finally {
    await worker.terminate();
  }
}
