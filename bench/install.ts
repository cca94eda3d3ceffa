import { strict as assert } from 'node:assert';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempDisposableSync } from 'node:fs';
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
/** The npm that comes with Node, and the one that runs no install script and fetches no git URL unasked. */
const NPMS = [11, 12];
const OLD_NODES = [20, 24];
const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));

const run = async (program, args, options) => (await promisify(execFile)(program, args, options)).stdout.trim();

/** An npm from the registry, and an environment that has no trace of this checkout. */
async function withNpm(folder, major) {
  await run('npm', ['install', '--prefix', folder, `npm@${major}`]);
  const outside = process.env.PATH.split(delimiter).filter((path) => !path.includes('node_modules'));
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(?:registry|cafile|cache))/.test(name),
  );
  return { ...Object.fromEntries(inherited), PATH: [join(folder, 'node_modules/.bin'), ...outside].join(delimiter) };
}

async function refusesOldNode(scratch, major, sayso) {
  const [folder, node] = [join(scratch, `node-${major}`), `node-${process.platform}-${process.arch}`];
  await run('npm', ['install', '--prefix', folder, `${node}@${major}`]);
  await assert.rejects(run(join(folder, 'node_modules', node, 'bin/node'), [sayso, '--version']), {
    stderr: new RegExp(`^Sayso needs Node 26 or later, and this is v${major}\\.`),
  });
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

async function installWith(scratch, major, tarball) {
  const env = await withNpm(join(scratch, `npm-${major}`), major);
  const url = `git+${pathToFileURL(CHECKOUT)}`;
  const ways = { tarball: [tarball], 'git URL': ['--install-links', '--allow-git=all', url] };
  const rows = [];
  for (const [way, args] of Object.entries(ways)) {
    const prefix = join(scratch, `${major} ${way}`.replaceAll(' ', '-'));
    mkdirSync(prefix);
    await run('npm', ['install', '--global', '--prefix', prefix, ...args], { env, cwd: scratch });
    await tryOut(join(prefix, 'bin/sayso'), env.PATH, scratch);
    const megabytes = (Number.parseInt(await run('du', ['-sk', prefix]), 10) * 1_024) / 1e6;
    rows.push([way, await run('npm', ['--version'], { env }), megabytes]);
  }
  return rows;
}

/** Installs the package and the last commit outside the checkout, as the docs say, and uses each. */
export async function install() {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'sayso-install-'));
  const scratch = folder.path;
  const packed = await run('npm', ['pack', '--silent', '--pack-destination', scratch], { cwd: CHECKOUT });
  const tarball = join(scratch, packed.split('\n').at(-1));
  const rows = (await Promise.all(NPMS.map((major) => installWith(scratch, major, tarball)))).flat();
  printTable(['from', 'npm', 'on disk (MB)'], rows);
  assert(
    rows.every((row) => row.at(-1) <= MAX_MEGABYTES),
    `An install is over ${MAX_MEGABYTES} MB.`,
  );
  for (const major of OLD_NODES) await refusesOldNode(scratch, major, join(scratch, `${NPMS[0]}-tarball/bin/sayso`));
}
