export * from '../hosted.js';
