/** A stream as the user names it, with all that decides how it is read. Plain data that a result records. */
export interface StreamRequest {
  /** A dataset name, a generator name, a path, or "-" for standard input. */
  source: string;
  target?: string;
  ignore?: string[];
  nominal?: string[];
  missing?: string[];
  unlabelled?: string[];
  keep?: string[];
  negative?: string;
  time?: string;
  labelTime?: string;
  id?: string;
  header?: boolean;
  delimiter?: string;
  encoding?: string;
  limit?: number;
  shuffle?: boolean;
}

/** What a result says about the rows that a run saw. */
export interface StreamRecord {
  name: string;
  kind: 'file' | 'stdin' | 'dataset' | 'generator';
  rows: number;
  labelledRows: number;
  features: number;
  classes: string[];
  /** A hash of the features and labels in their order. */
  fingerprint: string;
  /** The label column in words. */
  target: string;
  /** Whether delimited text had a header; null for other sources. */
  header: boolean | null;
  shuffled: boolean;
  /** Why these are not all the rows that the name stands for; null when they are. Every table shows it. */
  partial: string | null;
  /** The class that PR-AUC is about: the second, or the one that `--negative` does not name. Null unless there are two. */
  positiveClass: string | null;
  /** The rows, counted from 0, at which the concept starts to change. Absent when they are not known. */
  drifts?: number[];
  /** Its name in tables, if the user chose one. */
  alias?: string;
  /** Opens the same stream again. A path is relative to the working folder. */
  request: StreamRequest;
}
