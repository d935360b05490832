import { recordError, UserError } from '../support/errors.js';
import { PROPERTIES, type Property } from './properties.js';
import type { Subject } from './trace.js';

export interface Verdict {
  property: string;
  /** A remark is a broken property that a user's learner need not keep. */
  outcome: 'kept' | 'broken' | 'remark' | 'skipped';
  /** How it was broken, or why it was skipped. */
  reason?: string;
}

async function judge({ name: property, check, ifBroken }: Property, subject: Subject): Promise<Verdict> {
  try {
    const reason = await check(subject);
    return { property, outcome: reason ? 'skipped' : 'kept', reason };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { message, remedy } = recordError(error);
    if (ifBroken) return { property, outcome: 'remark', reason: `${message}\n${ifBroken}` };
    return { property, outcome: 'broken', reason: remedy ? `${message}\nTry this: ${remedy}` : message };
  }
}

/** Checks each property in turn. One that depends on a failed property is skipped, so that only the cause is reported. */
export async function* checkContract(subject: Subject): AsyncGenerator<Verdict> {
  const failed = new Set<Property>();
  for (const property of PROPERTIES) {
    const blocked = property.restsOn && failed.has(property.restsOn);
    const verdict: Verdict = blocked
      ? { property: property.name, outcome: 'skipped', reason: 'it rests on a broken property' }
      : await judge(property, subject);
    if (blocked || verdict.outcome === 'broken') failed.add(property);
    yield verdict;
  }
}
