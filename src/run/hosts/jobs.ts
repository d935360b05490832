export { performJobs } from '../engines.js';
