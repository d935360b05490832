import { pathToFileURL } from 'node:url';
import { packageFile } from '../../system/files.js';

/** The built form of `worker.ts`. */
export function workerUrl(): URL {
  return pathToFileURL(packageFile('dist', 'run', 'hosts', 'worker.js'));
}
