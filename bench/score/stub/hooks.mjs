import { existsSync } from 'node:fs';
import { STUBS } from './stubs.mjs';

const DIST = new URL('../../../dist/', import.meta.url).href;
const TABLE = new URL('stubs.mjs', import.meta.url).href;

export function initialize() {
  const moved = Object.keys(STUBS).filter((path) => !existsSync(new URL(path, DIST)));
  if (moved.length > 0) throw new Error(`dist has no ${moved.join(', ')}. Bring ${TABLE} up to date.`);
}

/** Each stubbed export is imported by its name, so Sayso does not start when one has moved. */
export function load(url, context, next) {
  const path = url.slice(DIST.length);
  if (!url.startsWith(DIST) || !Object.hasOwn(STUBS, path)) return next(url, context);
  const lines = Object.keys(STUBS[path]).flatMap((name) => [
    `import { ${name} as real_${name} } from "${url}?real";`,
    `export const ${name} = STUBS["${path}"].${name}(real_${name});`,
  ]);
  const source = [`import { STUBS } from "${TABLE}";`, `export * from "${url}?real";`, ...lines].join('\n');
  return { format: 'module', source, shortCircuit: true };
}
