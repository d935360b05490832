import { oneLine } from '../model.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Any text as the content or an attribute of an HTML or SVG element. */
export function markupText(text: string): string {
  return oneLine(text).replace(/[&<>"']/g, (character) => ENTITIES[character]);
}
