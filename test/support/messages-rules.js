// What the Messages API refuses, as far as its documentation and the SDK's types say.
import { createHash } from 'node:crypto';
import { imageSize } from 'image-size';

const PARAMETERS =
  'model max_tokens messages system tools tool_choice stream thinking output_config metadata stop_sequences cache_control service_tier'.split(
    ' ',
  );
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

export const LARGEST_REQUEST_BYTES = 32_000_000;

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

/** Binds a thinking block to all that came before it, so that changing any of that is noticed. */
export function signatureFor({ system, tools, messages }, upTo = messages.length) {
  const prefix = JSON.stringify([system, tools, messages.slice(0, upTo)], (key, value) =>
    key === 'cache_control' ? undefined : value,
  );
  return createHash('sha256').update(prefix).digest('base64');
}

/** The first thing wrong with a request body, if anything is. */
export function faultIn(body) {
  const { messages = [], tools = [] } = body;
  const text = JSON.stringify(body);
  const names = tools.map(({ name }) => name);
  return [
    ...Object.keys(body).map((key) => !PARAMETERS.includes(key) && `${key}: not permitted for this model`),
    !(Number.isInteger(body.max_tokens) && body.max_tokens >= 1 && body.max_tokens <= 128_000) &&
      'max_tokens: out of range',
    ['any', 'tool'].includes(body.tool_choice?.type) && 'tool_choice: forced tool use is not supported',
    body.thinking?.budget_tokens && 'thinking: budgets are not supported',
    messages.at(-1)?.role !== 'user' && 'messages: must end with a user turn',
    /\\ud[89ab]\w\w(?!\\ud[c-f])/.test(text.replaceAll('\\\\', '')) && 'the body is not valid JSON: lone surrogate',
    text.split('"cache_control":').length > 5 && 'at most 4 cache_control blocks',
    new Set(names).size < names.length && 'tools: names must be unique',
    ...mediaFaults(mediaIn(body)),
    ...tools.map(toolFault),
    ...blocksOf(body.system ?? []).map(blockFault),
    ...messages.flatMap((_, index) => turnFaults(body, index)),
  ].find(Boolean);
}

/** Every image and PDF of a request. */
export function mediaIn({ messages = [] }) {
  return messages
    .flatMap(({ content }) => blocksOf(content))
    .flatMap((block) => (block.type === 'tool_result' ? blocksOf(block.content ?? []) : block))
    .filter(({ type }) => type === 'image' || type === 'document');
}

export function sizeOf({ source }) {
  try {
    return imageSize(Buffer.from(source.data, 'base64'));
  } catch {
    return undefined;
  }
}

function mediaFaults(media) {
  const images = media.filter(({ type }) => type === 'image');
  const longestEdge = images.length > 20 ? 2000 : 8000;
  return [
    media.length > 100 && 'at most 100 images and PDF pages',
    ...images.map((image) => {
      const size = sizeOf(image);
      if (!size) return 'Could not process image';
      if (image.source.media_type !== `image/${size.type.replace('jpg', 'jpeg')}`) return 'image: wrong media type';
      return Math.max(size.width, size.height) > longestEdge && `image: an edge exceeds ${longestEdge} pixels`;
    }),
  ];
}

function toolFault({ name, input_schema: schema }) {
  if (!/^[\w-]{1,64}$/.test(name)) return 'tools: bad name';
  if (schema?.type !== 'object' || schema.anyOf || schema.allOf)
    return `tools.${name}: input_schema must be a plain object`;
  return /"oneOf"|"\$ref":"#"/.test(JSON.stringify(schema)) && `tools.${name}: oneOf and recursion are not supported`;
}

function blockFault(block) {
  if (block.type === 'text') return !block.text?.trim() && 'text blocks must not be empty';
  if (block.type === 'image')
    return (!IMAGE_TYPES.includes(block.source.media_type) || block.source.data.length > 5 * 2 ** 20) && 'bad image';
  if (block.type === 'document') return !atob(block.source.data).startsWith('%PDF') && 'bad PDF';
  if (block.type === 'tool_result')
    return blocksOf(block.content ?? [])
      .map(blockFault)
      .find(Boolean);
  return !['tool_use', 'thinking'].includes(block.type) && `unknown block ${block.type}`;
}

function turnFaults(body, index) {
  const { role, content } = body.messages[index];
  const blocks = blocksOf(content);
  const faults = [
    blocks.length === 0 && 'a turn must not be empty',
    role !== (index % 2 ? 'assistant' : 'user') && 'roles must alternate',
    ...blocks.map(blockFault),
  ];
  if (role === 'assistant') {
    return [
      ...faults,
      blocks[0]?.signature !== signatureFor(body, index) && 'a thinking block, or something before it, was changed',
    ];
  }
  const asked = blocksOf(body.messages[index - 1]?.content ?? []).filter(({ type }) => type === 'tool_use');
  const answered = blocks.filter(({ type }) => type === 'tool_result').map((block) => block.tool_use_id);
  const isFirst = blocks.slice(0, answered.length).every(({ type }) => type === 'tool_result');
  return [
    ...faults,
    (asked.map(({ id }) => id).join() !== answered.join() || !isFirst) &&
      'each tool_use needs its tool_result, first in the next turn',
  ];
}
