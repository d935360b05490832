import { Flags, type Interfaces } from '@oclif/core';
import { expected, type NamedSetting, readSetting, settingFor, USER_SETTINGS } from '../core/settings/protocol.js';
import { trueOrFalse } from '../core/settings/values.js';
import { UserError } from '../core/support/errors.js';

const helpGroup = 'Protocol';

export function checkedSetting(setting: NamedSetting, text: string): string {
  if (readSetting(setting, text)) return text;
  throw new UserError(`Expected ${expected(setting)}, not "${text}".`);
}

/** The flag of a setting. Its value stays text, which `settingsIn` reads. */
export function settingFlag(setting: NamedSetting): Interfaces.OptionFlag<string | undefined> {
  return Flags.string({
    helpGroup,
    helpValue: setting.placeholder ?? 'N',
    summary: setting.help,
    exclusive: setting.key === 'setting' ? ['batch-size'] : undefined,
    parse: async (text) => checkedSetting(setting, text),
  });
}

/** For the commands that only read or generate rows. */
export const seedFlag = Flags.custom<number>({
  helpValue: 'N',
  summary: "Seed of a generator's rows",
  parse: async (text) => Number(readSetting(settingFor('seed'), checkedSetting(settingFor('seed'), text))?.seed),
})({ default: 1 });

/** A flag for each setting, but for those that are named. */
export function protocolFlags(...without: string[]): Record<never, never> {
  const settings = USER_SETTINGS.filter(({ name }) => !without.includes(name));
  const flagOf = (setting: NamedSetting): unknown =>
    setting.type === trueOrFalse
      ? Flags.boolean({ allowNo: true, helpGroup, summary: setting.help })
      : settingFlag(setting);
  return Object.fromEntries(settings.map((setting) => [setting.name, flagOf(setting)]));
}
