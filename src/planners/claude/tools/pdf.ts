// A PDF is a stranger's file, and parsing one can take any time and memory. So it gets a thread that can be ended.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { z } from 'zod';

const PATIENCE_MS = 30_000;

const PROGRAM = `
  const { parentPort, workerData: { library, content, mostPages } } = require('node:worker_threads');
  require(library).getDocumentProxy(content, { verbosity: 0, isEvalSupported: false }).then(async (pdf) => {
    const pages = [];
    for (let number = 1; number <= Math.min(pdf.numPages, mostPages); number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      pages.push(items.map((item) => (item.str ?? '') + (item.hasEOL ? '\\n' : '')).join(''));
    }
    parentPort.postMessage({ pages, pageCount: pdf.numPages });
  }).catch(() => parentPort.postMessage(null));`;

const PdfText = z.object({ pages: z.array(z.string()), pageCount: z.number() });

/** Undefined for a PDF that is damaged, locked or too much work. */
export async function textOfPdf(content: Buffer, mostPages: number): Promise<z.infer<typeof PdfText> | undefined> {
  const workerData = {
    library: createRequire(import.meta.url).resolve('unpdf'),
    content: new Uint8Array(content),
    mostPages,
  };
  const worker = new Worker(PROGRAM, {
    eval: true,
    workerData,
    env: {},
    execArgv: [],
    stdout: true,
    resourceLimits: { maxOldGenerationSizeMb: 512 },
  });
  try {
    const [result] = await once(worker, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) });
    return PdfText.safeParse(result).data;
  } catch {
    return undefined;
  } finally {
    await worker.terminate();
  }
}
