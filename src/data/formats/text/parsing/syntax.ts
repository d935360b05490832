export type Syntax =
  /** A space as the delimiter stands for any run of spaces and tabs. */
  | { format: 'delimited'; delimiter: string; header?: string[] }
  | { format: 'arff' }
  /** `firstIndex` is the feature in column 0. The label is the last column. */
  | { format: 'libsvm'; firstIndex: number };
