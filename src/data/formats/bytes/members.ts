/** A file's name without its folder and the endings that packing adds, in lower case. */
export function stemOf(path: string): string {
  return path
    .toLowerCase()
    .replace(/^.*[/\\]/, '')
    .replace(/(\.(zip|gz|z|csv))+$/, '');
}
