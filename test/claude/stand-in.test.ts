// The other tests lean on the stand-in being strict, so its strictness is tested too.
import Anthropic from '@anthropic-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { startMessagesServer } from '../support/messages-server.js';
import { picture } from '../support/pictures.js';

test('the stand-in refuses what the API refuses', async () => {
  const api = await startMessagesServer('k', () => ({ calls: [['look', {}]] }));
  onTestFinished(api.close);
  const client = new Anthropic({ apiKey: 'k', baseURL: api.url, maxRetries: 0 });
  const tools = [{ name: 'look', input_schema: { type: 'object' } }];
  const hello = { role: 'user', content: 'hello' };
  const send = (more) =>
    client.messages
      .stream({ model: 'claude-sonnet-5-6', max_tokens: 99, system: 's', tools, messages: [hello], ...more })
      .finalMessage();
  const { content } = await send({});
  const reply = { role: 'assistant', content };
  const result = { role: 'user', content: [{ type: 'tool_result', tool_use_id: content[1].id, content: 'seen' }] };
  await send({ messages: [hello, reply, result] });

  const wide = Buffer.from(picture(2001, 1, () => [0, 0, 0, 255]).get_bytes()).toString('base64');
  const images = (count, data = wide, media_type = 'image/png') => ({
    messages: [
      { role: 'user', content: Array(count).fill({ type: 'image', source: { type: 'base64', media_type, data } }) },
    ],
  });
  await send(images(20));
  await expect(send({ system: 'x'.repeat(32_000_000) })).rejects.toMatchObject({ status: 413 });

  for (const wrong of [
    images(21),
    images(1, 'AAAA'),
    images(1, wide, 'image/jpeg'),
    { temperature: 0 },
    { tool_choice: { type: 'any' } },
    { thinking: { type: 'enabled', budget_tokens: 2000 } },
    { messages: [hello, reply] },
    { messages: [hello, reply, hello] },
    { messages: [hello, { ...reply, content: content.slice(1) }, result] },
    { messages: [hello, reply, result], system: 'changed' },
    { messages: [{ role: 'user', content: ' ' }] },
    { messages: [{ role: 'user', content: 'half \ud83d' }] },
    { tools: [{ name: 'look', input_schema: { type: 'object', properties: { a: { oneOf: [] } } } }] },
  ]) {
    await expect(send(wrong), JSON.stringify(wrong)).rejects.toMatchObject({ status: 400 });
  }
});
