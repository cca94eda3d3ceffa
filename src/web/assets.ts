import { readFile } from 'node:fs/promises';

import { Hono } from 'hono';
import { etag } from 'hono/etag';
import type { Env } from './site.js';

// Two folders up is the package, from src/ and from dist/ alike.
const FILES = {
  'style.css': ['text/css', '../../assets/base.css', '../../assets/parts.css', '../../assets/pages.css'],
  'icon.svg': ['image/svg+xml', '../../assets/icon.svg'],
  'page.js': ['text/javascript', '../../dist/web/browser/page.js'],
} as const;

export const assets = new Hono<Env>().use(etag());

for (const [name, [type, ...paths]] of Object.entries(FILES)) {
  assets.get(`/${name}`, async (visit) => {
    const texts = await Promise.all(paths.map((path) => readFile(new URL(path, import.meta.url), 'utf8')));
    return visit.body(texts.join('\n'), 200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-cache' });
  });
}
