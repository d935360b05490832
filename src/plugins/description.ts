import { UserError } from '../core/support/errors.js';
import { answers, type Description, expectAnswer } from './answers.js';
import { PROTOCOL_VERSION } from './launch.js';
import type { Message } from './messages.js';
import type { Program } from './program.js';

/**
 * Asks a program what it declares, and closes it. A program need not support this message: unless `mustTell`, the answer
 * is undefined for one that fails or says something else. Its input is ended at once, so that it cannot keep waiting.
 */
export async function askForDescription(program: Program, mustTell: boolean): Promise<Description | undefined> {
  try {
    program.beginStep('while describing itself');
    const answered = program.exchange({ type: 'describe', protocol: PROTOCOL_VERSION });
    program.endInput();
    const answer: Message | undefined = await answered.catch((error) => {
      if (mustTell || error instanceof UserError) throw error;
      return undefined;
    });
    if (!answer || (answer.type !== 'description' && !mustTell)) return undefined;
    return await expectAnswer(program, answer, answers.describe);
  } finally {
    await program.close();
  }
}
