import { UserError } from '../../../core/support/errors.js';
import { asArgument, listed, quoted } from '../../wording.js';

/** A file's name without its folder and the endings that compression adds, in lower case. */
export function stemOf(path: string): string {
  return path
    .toLowerCase()
    .replace(/^.*[/\\]/, '')
    .replace(/(\.(zip|gz|z|csv))+$/, '');
}

const NO_DATA =
  /\/$|^__MACOSX\/|(^|\/)(\.[^./]|(readme|licen[cs]e|index|documentation)(\.txt)?$)|\.(names|info|md|pdf|html?|docx?|png|jpg)$/i;

/** One spelling for a member's name. Some Windows programs write backslashes, and macOS takes accents apart. */
export const memberName = (text: string): string =>
  text
    .normalize('NFC')
    .replaceAll('\\', '/')
    .replace(/\p{Cc}/gu, '?');

const nameOne = (archive: string, name: string): string => `name one, as in ${asArgument(`${archive}#${name}`)}`;

function dataFiles(archive: string, names: string[]): string[] {
  const candidates = names.filter((name) => !NO_DATA.test(name));
  if (candidates.length === 0) throw new UserError(`${archive} holds no data file.`);
  return candidates;
}

/** A dataset's members in its order, whatever their folders and endings. Without any, the only data file. */
export function expectedMembers(archive: string, names: string[], expected: readonly string[]): string[] {
  const candidates = dataFiles(archive, names);
  const chosen = expected.flatMap((wanted) =>
    names.includes(wanted) ? wanted : (candidates.find((name) => stemOf(name) === stemOf(wanted)) ?? []),
  );
  if (chosen.length > 0) return chosen;
  if (candidates.length === 1) return candidates;
  throw new UserError(`${archive} holds several files: ${listed(candidates)}.`, nameOne(archive, candidates[0]));
}

/**
 * The member that the user named: by its whole path, or by an end of a path that only one member has.
 * If that is a zip itself, `within` is the member to look for there.
 */
export function namedMember(archive: string, names: string[], text: string): { name: string; within?: string } {
  const [, wanted = '', within] = /^(?:\.\/)?(.+?)(?:(?<=\.zip)#(.+))?$/is.exec(memberName(text)) ?? [];
  const exact = names.filter((name) => name === wanted);
  const found =
    exact.length > 0 ? exact : names.filter((name) => name.endsWith(`/${wanted}`) && !/^__MACOSX/.test(name));
  if (found.length === 1) return { name: found[0], within };
  if (found.length > 1) {
    throw new UserError(
      `Several members of ${archive} end in ${quoted(wanted)}: ${listed(found)}.`,
      nameOne(archive, found[0]),
    );
  }
  const candidates = dataFiles(archive, names);
  if (candidates.length === 1 && /\.zip$/i.test(candidates[0])) return { name: candidates[0], within: text };
  throw new UserError(
    `${archive} has no member ${quoted(wanted)}. Its members are ${listed(candidates)}.`,
    nameOne(archive, candidates[0]),
  );
}
