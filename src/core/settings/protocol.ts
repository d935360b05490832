/** What is derived from the table of protocol settings. */
import { UserError } from '../support/errors.js';
import { PROTOCOL_TABLE } from './protocol-table.js';
import { type DefaultContext, flagName, type Setting, type SettingValue } from './setting.js';

type Table = typeof PROTOCOL_TABLE;
type ValueOf<Key extends keyof Table> = Table[Key] extends Setting<infer T> ? T : never;
type UnitFieldsOf<S> = S extends { units?: infer Units }
  ? keyof { [K in keyof Units as string extends K ? never : K]: 1 }
  : never;

/** A value for every setting, as a result records them under `protocol`. */
export type ProtocolSettings = {
  [Key in keyof Table as undefined extends ValueOf<Key> ? never : Key]: ValueOf<Key>;
} & {
  [Key in keyof Table as undefined extends ValueOf<Key> ? Key : never]?: ValueOf<Key>;
} & { [Field in UnitFieldsOf<Table[keyof Table]>]?: number };

/** The settings that the user chose. */
export type ProtocolRequest = Partial<ProtocolSettings>;

/** A declaration with its names: `key` in a result, and `name` as a flag, a config key or a key of `--set`. */
export interface NamedSetting extends Setting {
  key: keyof Table;
  name: string;
}

type Fields = Record<string, SettingValue>;

export const SETTINGS: readonly NamedSetting[] = Object.entries(PROTOCOL_TABLE).map(([key, declaration]) => ({
  ...(declaration as Setting),
  key: key as keyof Table,
  name: flagName(key),
}));

/** The settings that a user can give. */
export const USER_SETTINGS: readonly NamedSetting[] = SETTINGS.filter(({ help }) => help !== undefined);

export function settingFor(key: keyof Table): NamedSetting {
  return SETTINGS.find((one) => one.key === key) as NamedSetting;
}

/** The fields of a result that hold a setting: its own, and one for each other unit. */
export function fieldsOf({ key, units = {} }: NamedSetting): string[] {
  return [key, ...Object.keys(units)];
}

/** The valid values of a setting in words. */
export function expected({ type, units = {} }: NamedSetting): string {
  return [type, ...Object.values(units)].map(({ expects }) => expects).join(', or ');
}

/** The fields that a typed value stands for, or undefined if it is not valid. The fields of other units are cleared. */
export function readSetting(setting: NamedSetting, value: string | number | boolean): ProtocolRequest | undefined {
  const types = [setting.type, ...Object.values(setting.units ?? {})];
  const entries = fieldsOf(setting).map((field, at) => [field, types[at].parse(String(value))]);
  return entries.some(([, parsed]) => parsed !== undefined) ? Object.fromEntries(entries) : undefined;
}

export function parseSetting(setting: NamedSetting, value: string | number | boolean): ProtocolRequest {
  const fields = readSetting(setting, value);
  if (fields) return fields;
  throw new UserError(`The setting ${setting.name} cannot be "${value}".`, expected(setting));
}

/** A setting's value as a user would type it: a plain value, or text such as "2000rows" if it has another unit. */
export function settingValue(setting: NamedSetting, protocol: ProtocolRequest): SettingValue {
  const fields: Fields = protocol;
  const used = Object.entries(setting.units ?? {}).find(([field]) => fields[field] !== undefined);
  return used ? used[1].text(Number(fields[used[0]])) : fields[setting.key];
}

/** `given`, and for each of `settings` that it leaves open, the value in `fallback`. */
export function withFallback(
  given: ProtocolRequest,
  fallback: ProtocolRequest,
  settings: readonly NamedSetting[],
): ProtocolRequest {
  const open = settings.filter((one) => settingValue(one, given) === undefined);
  const inherited = open.flatMap((one) => {
    const value = settingValue(one, fallback);
    return Object.entries((value !== undefined && value !== null && readSetting(one, value)) || {});
  });
  return { ...given, ...Object.fromEntries(inherited) };
}

/** Fills in the default of every setting that the request leaves open. */
export function withDefaultSettings(
  request: ProtocolRequest,
  context: Omit<DefaultContext, 'earlier'>,
): ProtocolSettings {
  const { warmupPercent } = request;
  const share = warmupPercent !== undefined && { warmup: Math.floor((context.rows * warmupPercent) / 100) };
  const given: Fields = { ...request, ...share };
  const fields: Fields = {};
  const earlier = fields as unknown as DefaultContext['earlier'];
  for (const one of SETTINGS) {
    for (const field of fieldsOf(one)) if (given[field] !== undefined) fields[field] = given[field];
    const value =
      fields[one.key] ?? (typeof one.default === 'function' ? one.default({ ...context, earlier }) : one.default);
    if (value !== undefined) fields[one.key] = value;
  }
  return fields as ProtocolSettings;
}

/** The settings among flags or config keys, which go by their names. A list is for the caller to sweep. */
export function settingsIn(named: Record<string, unknown>): ProtocolRequest {
  const given = USER_SETTINGS.filter(({ name }) => named[name] !== undefined && !Array.isArray(named[name]));
  return Object.assign({}, ...given.map((one) => parseSetting(one, String(named[one.name]))));
}

export type FlagName<Key> = Key extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${FlagName<Rest>}`
  : '';

/** The settings as a config names them. Text may give any of them in another unit or spelling, such as "25%". */
export type SettingsByName = {
  [Key in Exclude<keyof Table, 'readsHiddenLabels' | 'fromModel'> as FlagName<Key>]?:
    | NonNullable<ValueOf<Key>>
    | string;
};
