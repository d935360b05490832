export { claim } from './write.js';
