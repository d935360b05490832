export type { ReadOptions } from '../reading.js';
