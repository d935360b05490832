export { mergedName, negativeAmong } from '../classes.js';
