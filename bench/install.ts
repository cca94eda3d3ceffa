import { strict as assert } from 'node:assert';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { makeDocx, makePdf, paragraph, pdfLine } from '../test/connectors/documents/make-files.js';
import { wordsOf } from '../test/support/slack-limits.js';
import { Visitor } from '../test/support/visitor.js';
import { withBot } from './bots.js';
import { printTable } from './measure.js';

const MAX_MEGABYTES = 200;
/** The oldest npm that comes with Node 20, and the one that runs no install script and fetches no git URL unasked. */
const NPM_OF_NODE = { 20: 10, 24: 12 };
const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));

const run = async (program, args, options) => (await promisify(execFile)(program, args, options)).stdout.trim();

/** A Node and an npm from the registry, and an environment that has no trace of this checkout. */
async function toolsIn(folder, major) {
  const node = `node-${process.platform}-${process.arch}`;
  await run('npm', ['install', '--prefix', folder, `${node}@${major}`, `npm@${NPM_OF_NODE[major]}`]);
  const home = join(folder, 'node_modules', node);
  const outside = process.env.PATH.split(delimiter).filter((path) => !path.includes('node_modules'));
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(?:registry|cafile|cache))/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    PATH: [join(home, 'bin'), join(folder, 'node_modules/.bin'), ...outside].join(delimiter),
    npm_config_nodedir: home,
  };
}

/** Uses the pages, Slack, and each file that is loaded by its path and so could be missing from the package. */
async function tryOut(sayso, PATH, cwd) {
  const use = async ({ slack, model, env, url, mention }) => {
    const visitor = await Visitor.with({ running: { url } }, await run(sayso, ['login'], { env, cwd }));
    const home = await visitor.get('/');
    const paths = [...home.html.matchAll(/(?:href|src)="(\/[^"#]*)"/g)].map(([, path]) => path);
    assert(paths.includes('/memory') && paths.some((path) => path.endsWith('.js')), home.html);
    for (const path of paths) assert((await visitor.get(path)).status < 400, path);
    const files = [
      slack.addFile('a.pdf', 'application/pdf', makePdf([pdfLine('Harbour dues')])),
      slack.addFile('b.docx', 'application/octet-stream', await makeDocx(paragraph('Pilot fees'))),
    ];
    assert.match(wordsOf(await mention('Sum up', { files })), /Hello there/);
    assert.match(JSON.stringify(model.requests.at(-1)), /Harbour dues.*Pilot fees/);
  };
  await withBot(['start'], use, { PATH }, sayso);
}

async function onNode(scratch, major, tarball) {
  const env = await toolsIn(join(scratch, `node-${major}`), major);
  const url = `git+${pathToFileURL(CHECKOUT)}`;
  const ways = { tarball: [tarball], 'git URL': ['--install-links', '--allow-git=all', url] };
  const rows = [];
  for (const [way, args] of Object.entries(ways)) {
    const prefix = join(scratch, `${major} ${way}`.replaceAll(' ', '-'));
    mkdirSync(prefix);
    await run('npm', ['install', '--global', '--prefix', prefix, ...args], { env, cwd: scratch });
    await tryOut(join(prefix, 'bin/sayso'), env.PATH, scratch);
    const megabytes = (Number.parseInt(await run('du', ['-sk', prefix]), 10) * 1_024) / 1e6;
    const versions = await Promise.all(['node', 'npm'].map((program) => run(program, ['--version'], { env })));
    rows.push([way, ...versions, megabytes]);
  }
  return rows;
}

/** Installs the package and the last commit outside the checkout, as the docs say, and uses each. */
export async function install(only) {
  const scratch = mkdtempSync(join(tmpdir(), 'sayso-install-'));
  try {
    const packed = await run('npm', ['pack', '--silent', '--pack-destination', scratch], { cwd: CHECKOUT });
    const tarball = join(scratch, packed.split('\n').at(-1));
    const majors = only ? [only] : Object.keys(NPM_OF_NODE);
    const rows = (await Promise.all(majors.map((major) => onNode(scratch, major, tarball)))).flat();
    printTable(['from', 'Node', 'npm', 'on disk (MB)'], rows);
    assert(
      rows.every((row) => row.at(-1) <= MAX_MEGABYTES),
      `An install is over ${MAX_MEGABYTES} MB.`,
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
