// The wording of the comment that asks a ticket's questions, and the mark by which demur knows that comment again.
import { markdownText } from '../../core/words.js';
import type { TicketQuestion } from '../tracker.js';

export const CHOICES_HEADING = 'Ways to go:';
/** For trackers whose lists hold mail addresses, which a ticket's readers are not to be shown. */
export const LISTED_PEOPLE = "someone listed in demur's settings";

export function openingOf({ questions }: TicketQuestion): string {
  return `demur needs ${questions.length > 1 ? 'these answers' : 'an answer'} before it works on this.`;
}

export function invitationOf({ choices }: TicketQuestion, who: string): string {
  return `A reply from ${who} counts as the answer: ${choices.length > 0 ? 'a letter, or ' : ''}a sentence.`;
}

/** `who` may reply, if anyone may. */
export function questionMarkdown(question: TicketQuestion, who: string | undefined, mark: string): string {
  const choices = question.choices.map(({ key, text }) => `- **${key}**: ${inertText(text)}`);
  const paragraphs = [
    openingOf(question),
    question.questions.map((text, index) => `${index + 1}. ${inertText(text)}`).join('\n'),
    choices.length > 0 && `${CHOICES_HEADING}\n\n${choices.join('\n')}`,
    who && invitationOf(question, who),
    mark,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

/** A model's words in Markdown: no markup, no link that loads or is followed by itself, and nobody mentioned. */
export function inertText(text: string): string {
  return markdownText(text.replace(/\s+/g, ' ')).replace(/@|#(?=\d)|:(?=\/\/)/g, '$&\u200b');
}

export function visibleMark(questionId: string): string {
  return `demur question ${questionId}`;
}

export function hiddenMark(questionId: string): string {
  return `<!-- ${visibleMark(questionId)} -->`;
}

/**
 * The id of the question that a comment asks, if it is one of demur's. The author can't tell: demur posts under the
 * token's account, which is often a listed one. A reply that quotes the question has the mark after a ">".
 */
export function questionIdIn(body: string): string | undefined {
  return /^(?:<!-- )?demur question ([\da-f-]{36})\b/m.exec(body)?.[1];
}
