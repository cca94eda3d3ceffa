import { readFileSync } from 'node:fs';

type Package = { readonly version: string; readonly description: string; readonly engines: { readonly node: string } };

export const PACKAGE: Package = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
