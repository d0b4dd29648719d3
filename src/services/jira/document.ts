// Atlassian's document format, in which Jira gives and takes descriptions and comments.
import * as z from 'zod';
import { CHOICES_HEADING, invitationOf, openingOf, visibleMark } from '../tickets/question.js';
import type { TicketQuestion } from '../tracker.js';

const Attributes = z.record(z.string(), z.unknown()).optional();

export const DocumentNode = z.object({
  type: z.string(),
  text: z.string().optional(),
  attrs: Attributes,
  marks: z.array(z.object({ type: z.string(), attrs: Attributes })).optional(),
  get content() {
    return z.array(DocumentNode).optional();
  },
});
export type DocumentNode = z.infer<typeof DocumentNode>;

/** As text that is close to Markdown. A node of an unknown type gives the text inside it. */
export function textOf(node: DocumentNode): string {
  const { type, attrs = {}, content = [] } = node;
  const parts = content.map(textOf);
  const item = (bullet: string, text: string): string => `${bullet} ${text.replace(/\n/g, '\n  ')}`;
  switch (type) {
    case 'text':
      return markedText(node);
    case 'hardBreak':
      return '\n';
    case 'paragraph':
    case 'heading':
    case 'decisionItem':
      return parts.join('');
    case 'taskItem':
      return item(attrs.state === 'DONE' ? '- [x]' : '- [ ]', parts.join(''));
    case 'codeBlock':
      return `\`\`\`\n${parts.join('')}\n\`\`\``;
    case 'blockquote':
      return parts.join('\n').replace(/^/gm, '> ');
    case 'bulletList':
      return parts.map((text) => item('-', text)).join('\n');
    case 'orderedList':
      return parts.map((text, index) => item(`${Number(attrs.order ?? 1) + index}.`, text)).join('\n');
    case 'tableRow':
      return parts.join(' | ');
    case 'mention':
      return `@${String(attrs.text || 'someone').replace(/^@/, '')}`;
    case 'date':
      return new Date(Number(attrs.timestamp)).toJSON()?.slice(0, 10) ?? '';
    case 'media':
    case 'mediaInline':
      return '[an attachment, not shown]';
    default:
      return parts.length > 0 ? parts.join('\n') : String(attrs.text ?? attrs.url ?? attrs.shortName ?? '');
  }
}

/** A reply may open by mentioning the account that demur posts under. It is then meant for demur. */
export function withoutOpeningMention(document: DocumentNode, accountId: string): DocumentNode {
  const [paragraph, ...later] = document.content ?? [];
  const [first, ...rest] = paragraph?.content ?? [];
  return paragraph && first?.type === 'mention' && first.attrs?.id === accountId
    ? { ...document, content: [{ ...paragraph, content: rest }, ...later] }
    : document;
}

/** A model's words go into text nodes, which link to nothing and mention nobody. `who` may reply, if anyone may. */
export function questionDocument(question: TicketQuestion, who: string | undefined): DocumentNode & { version: 1 } {
  const { id, questions, choices } = question;
  const options = choices.map(({ key, text }) => `${key}: ${text}`);
  const content = [
    paragraphOf(openingOf(question)),
    ...(questions.length > 0 ? [listOf('orderedList', questions)] : []),
    ...(options.length > 0 ? [paragraphOf(CHOICES_HEADING), listOf('bulletList', options)] : []),
    ...(who ? [paragraphOf(invitationOf(question, who))] : []),
    paragraphOf(visibleMark(id)),
  ];
  return { type: 'doc', version: 1, content };
}

function markedText({ text = '', marks = [] }: DocumentNode): string {
  const address = marks.find(({ type }) => type === 'link')?.attrs?.href;
  const words = marks.some(({ type }) => type === 'strike') ? `~~${text}~~` : text;
  return address && address !== text ? `${words} (${address})` : words;
}

function paragraphOf(text: string): DocumentNode {
  return { type: 'paragraph', content: [{ type: 'text', text: text.replace(/\s+/g, ' ') }] };
}

function listOf(type: 'orderedList' | 'bulletList', items: readonly string[]): DocumentNode {
  return { type, content: items.map((text) => ({ type: 'listItem', content: [paragraphOf(text)] })) };
}
