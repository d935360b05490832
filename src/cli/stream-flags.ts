import { Flags } from '@oclif/core';
import {
  type NamedStreamOption,
  STREAM_OPTIONS,
  type StreamRequest,
  streamOptionsIn,
} from '../core/settings/stream.js';
import { trueOrFalse } from '../core/settings/values.js';
import { parseValue, REPEATABLE } from './values.js';

const helpGroup = 'Stream';

function flagOf({ type, list, placeholder: helpValue, help: summary }: NamedStreamOption): unknown {
  if (type === trueOrFalse) return Flags.boolean({ allowNo: true, helpGroup, summary });
  const common = { helpGroup, helpValue, summary, parse: async (text: string) => parseValue(type, text) as string };
  return list
    ? Flags.string({ ...common, ...REPEATABLE, delimiter: list === 'commas' ? ',' : undefined })
    : Flags.string(common);
}

/** A flag for each option of a stream, but for those that are named. */
export function streamFlags(...without: string[]): Record<never, never> {
  const options = STREAM_OPTIONS.filter(({ name }) => !without.includes(name));
  return Object.fromEntries(options.map((option) => [option.name, flagOf(option)]));
}

export const offlineFlag = {
  offline: Flags.boolean({ helpGroup, summary: 'Never download; a dataset that is missing is an error' }),
};

export function streamRequest(source: string, flags: Record<string, unknown>): StreamRequest {
  return { source, ...streamOptionsIn(flags) };
}
