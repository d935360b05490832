/** What was thought of each row when it arrived, kept until its label comes. */

/** The label of a row that is further back than this is not used. */
const MOST_ROWS = 2 ** 20;
const FIELDS = 3;

/** Plain data. */
export interface Notes {
  /** The number of the first row that is kept, and of the one after the last. */
  first: number;
  end: number;
  /** A ring. For each row: its group, and the classes that the tracker and the base learner predicted, or -1. */
  ring: Int16Array;
}

export const newNotes = (first: number): Notes => ({ first, end: first, ring: new Int16Array(FIELDS) });

const placeOf = ({ ring }: Notes, row: number): number => (row * FIELDS) % ring.length;

export function addNote(notes: Notes, group: number, tracked: number, base: number): void {
  const rows = notes.end - notes.first;
  if (rows === MOST_ROWS) notes.first++;
  else if (rows * FIELDS === notes.ring.length) {
    // A row's place in a ring of twice the size is its old one in either half.
    const ring = new Int16Array(2 * notes.ring.length);
    ring.set(notes.ring);
    ring.set(notes.ring, notes.ring.length);
    notes.ring = ring;
  }
  const at = placeOf(notes, notes.end++);
  notes.ring[at] = group;
  notes.ring[at + 1] = tracked;
  notes.ring[at + 2] = base;
}

export function noteOf(notes: Notes, row: number): { group: number; tracked: number; base: number } | undefined {
  if (row < notes.first || row >= notes.end) return undefined;
  const at = placeOf(notes, row);
  return { group: notes.ring[at], tracked: notes.ring[at + 1], base: notes.ring[at + 2] };
}

export function forgetBefore(notes: Notes, row: number): void {
  notes.first = Math.max(notes.first, Math.min(row, notes.end));
}
