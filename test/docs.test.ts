import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const inDocs = readdirSync('docs', { recursive: true }).map((name) => join('docs', name));
const PAGES = ['README.md', 'CHANGELOG.md', ...inDocs.filter((name) => name.endsWith('.md'))];

const prose = (page) => readFileSync(page, 'utf8').replace(/^ *```[\s\S]*?^ *```/gm, '');

/** As GitHub makes them: in lower case, without punctuation, and numbered where they repeat. */
function anchorsOf(page) {
  const slugs = [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .replace(/\]\(.*?\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, at) => {
    const repeats = slugs.slice(0, at).filter((other) => other === slug).length;
    return repeats > 0 ? `${slug}-${repeats}` : slug;
  });
}

function resolves(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

function linksOf(page) {
  const links = prose(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\(([^)\s]+)/g);
  return [...links].map(([, link]) => link).filter((link) => !/^\w+:/.test(link));
}

test.each(PAGES)('every link and anchor in %s resolves', (page) => {
  expect(linksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) {
    const targets = linksOf(page).map((link) => join(dirname(page), link.split('#')[0]));
    for (const target of targets.filter((path) => PAGES.includes(path))) reached.add(target);
  }
  expect(PAGES.filter((page) => !reached.has(page))).toEqual([]);
});
