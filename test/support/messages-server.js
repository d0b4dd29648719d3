// A stand-in for the Messages API on loopback. `reply(body)` plays the model, and returns one of:
//   { calls: [[name, input], ...], text?, stop? }   a turn
//   { status, message, type?, headers? }            an API error
//   { raw(response) }                               anything else
import { once } from 'node:events';
import { createServer } from 'node:http';
import { faultIn, signatureFor } from './messages-rules.js';

const MODELS = ['claude-sonnet-5-6', 'claude-opus-5-5', 'claude-haiku-5-5'];
const tokens = (value) => Math.ceil(JSON.stringify(value ?? '').length / 4);

export async function startMessagesServer(key, reply) {
  const state = { requests: [], refused: [], usages: [], probes: [], account: { key } };
  const cached = new Set();

  const handle = async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const raw = Buffer.concat(chunks).toString();
    const fail = ({ status, type = 'invalid_request_error', message, headers }) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify({ type: 'error', error: { type, message } }));
    const body = JSON.parse(raw);
    const isProbe = request.url.startsWith('/v1/messages/count_tokens');
    (isProbe ? state.probes : state.requests).push({ body, raw });

    const given = request.headers['x-api-key'] ?? request.headers.authorization?.replace('Bearer ', '');
    if (given !== state.account.key)
      return fail({
        status: 401,
        type: 'authentication_error',
        message: `invalid key ${given} (request ${Math.random()})`,
      });
    if (!MODELS.includes(body.model))
      return fail({ status: 404, type: 'not_found_error', message: `model: ${body.model}` });
    if (isProbe && state.account.trouble) return fail(state.account.trouble);
    if (isProbe)
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ input_tokens: tokens(body) }));
    const fault =
      (!request.url.startsWith('/v1/messages') && 'unknown path') ||
      (!request.headers['anthropic-version'] && 'no version') ||
      faultIn(body);
    if (fault) return state.refused.push(fault) && fail({ status: 400, message: fault });

    const turn = await reply(body);
    if (turn.status) return fail(turn);
    if (turn.raw) return turn.raw(response);
    const fixed = [body.tools, body.system];
    const cacheable = body.system?.at?.(-1)?.cache_control ? tokens(fixed) : 0;
    const usage = {
      input_tokens: tokens(body.messages) + tokens(fixed) - cacheable,
      cache_creation_input_tokens: cached.has(JSON.stringify(fixed)) ? 0 : cacheable,
      cache_read_input_tokens: cached.has(JSON.stringify(fixed)) ? cacheable : 0,
      output_tokens: Math.min(body.max_tokens, turn.outputTokens ?? tokens(turn)),
    };
    cached.add(JSON.stringify(fixed));
    state.usages.push(usage);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(eventsFor(body, turn, usage).join(''));
  };

  const server = createServer((request, response) =>
    handle(request, response).catch((error) => state.refused.push(String(error)) && response.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { ...state, url: `http://127.0.0.1:${server.address().port}`, close };
}

export function eventsFor(body, { calls = [], text, stop }, usage = { input_tokens: 100, output_tokens: 1 }) {
  const message = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [],
    stop_reason: null,
    usage: { ...usage, output_tokens: 1 },
  };
  const blocks = [
    [
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'signature_delta', signature: signatureFor(body) },
    ],
    ...(text
      ? [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text },
          ],
        ]
      : []),
    ...calls.map(([name, input], index) => {
      const json = JSON.stringify(input);
      const start = { type: 'tool_use', id: `toolu_${body.messages.length}_${index}`, name, input: {} };
      return [start, { type: 'input_json_delta', partial_json: stop === 'max_tokens' ? json.slice(0, -9) : json }];
    }),
  ];
  return [
    { type: 'message_start', message },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: stop ?? (calls.length > 0 ? 'tool_use' : 'end_turn') },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}
