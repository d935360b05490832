// The program that Spark's executors run.
import { serveSpark } from '../../engines/spark/executor.js';
import { performJobs } from '../engines.js';

await serveSpark(Number(process.argv[2]), performJobs);
