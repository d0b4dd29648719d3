// Fills in a template for one file.
import { basename, dirname } from 'node:path';
import type { Obstacle } from '../core/shortfall.js';
import { datePattern, formatDate, piecesOf, type TextField } from '../core/template.js';
import { isoTime } from '../core/wall-clock.js';
import { dateOf } from './dates.js';
import { splitName, typeFolder } from './kinds.js';
import type { Selected, Surroundings } from './walk.js';

export async function filled(template: string, file: Selected, world: Surroundings): Promise<string | Obstacle> {
  const { timezone, nowMs, snapshot } = world;
  let text = '';
  for (const piece of piecesOf(template)) {
    if (typeof piece === 'string') text += piece;
    else if ('text' in piece) text += textOf(piece.text, file);
    else {
      const date =
        piece.date === 'today'
          ? isoTime(nowMs, timezone)
          : await dateOf(piece.date, snapshot.placeOf(file.path), timezone);
      if (date === undefined) return { why: `has no date ${piece.date}` };
      text += formatDate(date, piece.format);
    }
  }
  return text;
}

/** The extension stays unless the template gives one. A name that has the template's shape stays, so a rename settles. */
export async function nameFrom(template: string, file: Selected, world: Surroundings): Promise<string | Obstacle> {
  const [stem, extension] = splitName(file);
  const forStem = template.replace(/\.\{ext\}$/, '');
  const givesExtension = /\.[a-z]\w{0,4}$/i.test(forStem);
  if (forStem.includes('{name}') && shapeOf(forStem, file).test(givesExtension ? file.name : stem)) return file.name;
  const name = await filled(forStem, file, world);
  if (typeof name !== 'string') return name;
  const whole = givesExtension ? name : name + extension;
  // It got its number when that name was taken.
  return stem.replace(/-\d+$/, '') + extension === whole ? file.name : whole;
}

function shapeOf(template: string, file: Selected): RegExp {
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const parts = piecesOf(template).map((piece) => {
    if (typeof piece === 'string') return literal(piece);
    if ('date' in piece) return datePattern(piece.format);
    return piece.text === 'name' ? '.+' : literal(textOf(piece.text, file));
  });
  return new RegExp(`^${parts.join('')}$`, 's');
}

function textOf(field: TextField, file: Selected): string {
  const [stem, extension] = splitName(file);
  switch (field) {
    case 'name':
      return stem;
    case 'ext':
      return extension.slice(1).toLowerCase() || 'no extension';
    case 'type':
      return typeFolder(file.name);
    case 'parent':
      return basename(dirname(file.path));
  }
}
