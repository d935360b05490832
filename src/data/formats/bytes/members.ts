import { UserError } from '../../../core/support/errors.js';
import { asArgument, listed, quoted } from '../../wording.js';
import { STANDARD_INPUT } from './bytes.js';

/** A file's name without its folder and the endings that compression adds, in lower case. */
export function stemOf(path: string): string {
  return path
    .toLowerCase()
    .replace(/^.*[/\\]/, '')
    .replace(/(\.(zip|gz|z|csv))+$/, '');
}

/** The notes and hidden files that come with data. */
export const NO_DATA =
  /\/$|^__MACOSX\/|(^|\/)(\.[^./]|(readme|licen[cs]e|index|documentation)(\.txt)?$)|\.(names|info|md|pdf|html?|docx?|png|jpg)$/i;

/** One spelling for a member's name. Some Windows programs write backslashes, and macOS takes accents apart. */
export const memberName = (text: string): string =>
  text
    .normalize('NFC')
    .replaceAll('\\', '/')
    .replace(/\p{Cc}/gu, '?');

function nameOne(archive: string, name: string): string {
  if (!archive.startsWith(STANDARD_INPUT)) return `name one, as in ${asArgument(`${archive}#${name}`)}`;
  return `save it as a file, and ${nameOne(archive.replace(STANDARD_INPUT, 'data.zip'), name)}`;
}

/** The ways to read a text as a name and, after a "#", a member within it. The whole text comes first. */
export function splitsOf(text: string): { name: string; within?: string }[] {
  const marks = [...text.matchAll(/(?<=.)#(?=.)/gs)].map(({ index }) => index);
  return [{ name: text }, ...marks.map((at) => ({ name: text.slice(0, at), within: text.slice(at + 1) }))];
}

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
  function matching(wanted: string): string[] {
    if (names.includes(wanted)) return [wanted];
    return names.filter((name) => name.endsWith(`/${wanted}`) && !/^__MACOSX/.test(name));
  }
  const splits = splitsOf(memberName(text).replace(/^\.\//, ''));
  const { name: wanted, within } = splits.find(({ name }) => matching(name).length > 0) ?? splits[0];
  const found = matching(wanted);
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
