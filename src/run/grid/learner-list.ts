/** The learners of a grid: those that a list names, or their variants. */
import { LEARNERS } from '../../core/learners/registry.js';
import { UserError } from '../../core/support/errors.js';
import { findLearner, isOwnLearner } from '../../plugins/find.js';
import { splitList } from '../../plugins/names.js';
import type { LearnerRequest } from '../execution/learner.js';
import type { GridRequest } from './request.js';

const STARTS_OWN = /^(exec:|py:|\.{0,2}[\\/]|[a-z]:[\\/])/i;

/** Reads NAME or ALIAS=NAME. An alias may hold "=", and so may a command or a path. */
export function parseLearner(typed: string): LearnerRequest {
  const text = typed.trim();
  const signs = [...text.replace(/(?<=\.[cm]?js)\(.*\)$/, '').matchAll(/=/g)].map(({ index }) => index);
  const sign = signs.find((at) => STARTS_OWN.test(text.slice(at + 1))) ?? signs.at(-1);
  if (STARTS_OWN.test(text) || sign === undefined) return { name: text };
  const [alias, name] = [text.slice(0, sign).trim(), text.slice(sign + 1).trim()];
  if (alias === '' || name === '') throw new UserError(`"${text}" is not a learner.`, 'NAME or ALIAS=NAME');
  return { name, alias };
}

function isLearner(piece: string): boolean {
  const name = piece.slice(piece.lastIndexOf('=') + 1).trim();
  const isBuiltIn = LEARNERS.some((learner) => learner.name === name.toLowerCase());
  return isBuiltIn || /(^|=)\s*(exec|py):/.test(piece) || /\.[cm]?js$/.test(name);
}

/** Whether a comma after `item` belongs to it. It does inside a command's quotes, or if no learner's name follows. */
function goesOn(item: string, piece: string): boolean {
  const { name } = parseLearner(item);
  if (!isOwnLearner(name) || name.startsWith('py:')) return false;
  if (!item.includes('exec:')) return !/\.([cm]?js|py)(\(.*\))?\s*$/.test(item);
  const inQuotes = /["']/.test(item.replace(/"[^"]*"|'[^']*'/g, ''));
  return inQuotes || !isLearner(piece);
}

/** Reads a comma-separated list of learners. */
export function parseLearnerList(text: string): LearnerRequest[] {
  const items: string[] = [];
  for (const piece of splitList(text).filter((part) => part.trim() !== '')) {
    const last = items.at(-1);
    if (last !== undefined && goesOn(last, piece)) items[items.length - 1] = `${last},${piece}`;
    else items.push(piece);
  }
  if (items.length === 0) throw new UserError('The list of learners is empty.', '`wescatter learners` lists them');
  return items.map(parseLearner);
}

/**
 * The grid with each learner replaced by its variants: the named ones, or all.
 * A variant that changes the partitions is about speed, so naming it makes the runs go one at a time.
 */
export async function ablation(request: GridRequest, named?: string[]): Promise<GridRequest> {
  const learners: LearnerRequest[] = [];
  let aboutTime = false;
  for (const learner of request.learners) {
    const { name, variants } = await findLearner(learner.name, { withVariants: true });
    if (!variants) {
      const able = LEARNERS.filter((other) => other.variants).map((other) => other.name);
      throw new UserError(
        `${name} declares no variants.`,
        `one of ${able.join(', ')}, or compare with --sweep KEY=A,B`,
      );
    }
    learners.push(...(named ?? Object.keys(variants)).map((variant) => ({ ...learner, variant })));
    aboutTime ||= named?.some((variant) => variants[variant]?.partitions) ?? false;
  }
  return { ...request, learners, timed: request.timed ?? aboutTime };
}
