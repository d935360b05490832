export { partsOf as partsIn } from '../files.js';
