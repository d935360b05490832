import type { SparkRequest } from './spark/settings.js';

export interface EngineRequest {
  /** Threads, or Spark tasks at once. Default: one per core. */
  workers?: number;
  /** Without it, everything runs on this machine. */
  spark?: SparkRequest;
  notice?(text: string): void;
}
