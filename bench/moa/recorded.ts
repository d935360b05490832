import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';

/** One line of `moa-results.csv`: MOA's accuracy in percent, on the labels that seed 1 buys. */
export interface RecordedLine {
  file: string;
  batchSize: number;
  labels: number;
  learner: string;
  members?: number;
  accuracy: number;
}

const LABEL_FIRST = ['HIGGS.sample.csv.gz', 'letter-recognition.data.gz'];

export function targetOf(file: string): 'first' | 'last' {
  return LABEL_FIRST.includes(file) ? 'first' : 'last';
}

export function recordedLines(path: string): RecordedLine[] {
  return parse<Record<string, string>>(readFileSync(path), { columns: true }).map((line) => ({
    file: line.file,
    batchSize: Number(line.batch_size),
    labels: Number(line.labels),
    learner: line.learner,
    members: line.members ? Number(line.members) : undefined,
    accuracy: Number(line.accuracy),
  }));
}
