import pLimit from 'p-limit';
import { z } from 'zod';
import type { Connector } from '../../../bot/connector.js';
import type { Core } from '../../../bot/core.js';
import { ours, type Run } from '../../../bot/run/run.js';
import type { Tool } from '../../../bot/tool.js';
import { Fault } from '../../../guard/fault.js';
import { findLinks } from '../../../guard/find-links.js';
import { isOnList, listedSites } from '../../http/sites.js';
import { MAX_FOLDER_MB } from '../disk.js';
import type { Ended, Errand, SandboxSettings } from '../sandbox.js';
import { RELAY_URL, runSandboxed } from '../sandbox.js';
import { serving } from '../socket.js';
import { Folders } from './folders.js';

const AT_ONCE = 4;
/** Of a longer output the model gets the start and the end. */
const MAX_SHOWN = 30_000;

export type ShellSettings = { readonly folder: string; readonly seconds: number; readonly megabytes: number };

const Input = z.object({
  command: z
    .string()
    .min(1)
    .max(20_000)
    .refine((command) => !command.includes('\0'), 'It holds a NUL.'),
  sites: z
    .array(z.string().max(253))
    .max(20)
    .nullish()
    .describe('Hosts that it must reach and does not name, such as pypi.org'),
});
const Pinned = z.object({ sites: z.array(z.string()), runId: z.string() });
/** Node gives a child sockets, which cannot be opened as `/dev/stdout`. This gives the command pipes. */
const THROUGH_PIPES = 'set -o pipefail; { bash -c "$0" </dev/null 2>&1 >&3 3>&- | cat >&2; } 3>&1 | cat';
const NO_NETWORK = /resolve host|name resolution|unreachable|ENOTFOUND|EAI_AGAIN/i;

export function shellConnector(core: Core, sandbox: SandboxSettings, settings: ShellSettings): Connector {
  const folders = new Folders(core, settings.folder);
  const inTurn = pLimit(AT_ONCE);

  const shell: Tool<z.infer<typeof Input>> = {
    name: 'shell',
    title: 'Run a command',
    description:
      "Run a bash command in a sandbox, as a rule without network. Its folder keeps this conversation's attachments, under their own names, and what earlier commands wrote.",
    input: Input,
    async plan({ command, sites: wanted }, run) {
      const listed = await listedSites(core);
      const named = [...findLinks(command).map(({ host }) => host), ...(wanted ?? [])].map((host) =>
        host.toLowerCase(),
      );
      // On a marked run it gets only what it names, so that a command which needs no network needs no click.
      const sites = run.reading.marked ? listed.filter((site) => named.some((host) => isOnList(host, [site]))) : listed;
      const reach =
        sites.length > 0
          ? `It can reach ${sites.join(', ')}, and send there whatever is in its work folder.`
          : 'It runs in the sandbox, with no network.';
      return {
        effect: 'read',
        destinations: [],
        shell: { command, reachesOut: sites.length > 0 },
        pinned: { sites, runId: run.id },
        remarks: [reach],
      };
    },
    execute: ({ command }, { run, plan, signal }) =>
      inTurn(async () => {
        signal.throwIfAborted();
        const listed = await listedSites(core);
        const pinned = Pinned.parse(plan.pinned);
        const sites = pinned.sites.filter((site) => listed.includes(site));
        if (sites.length > 0 && hasGoneOn(run, pinned.runId))
          throw new Fault(
            'The conversation has gone on since that card, so the work folder may hold more now. Ask again.',
          );
        const folder = await folders.open(run, signal);
        const errand = { ...settings, folder: folder.path, command: ['bash', '-c', THROUGH_PIPES, command] };
        const refused = new Set<string>();
        const ended = await (sites.length > 0
          ? online(sandbox, errand, sites, refused, signal)
          : runSandboxed(sandbox, errand, signal));
        const troubles = [
          ...(ended.overLimit ? [`I ended a command, since ${ended.overLimit}.`] : []),
          ...((await folders.trim(folder))
            ? [`I emptied the work folder, since it held more than ${MAX_FOLDER_MB} MB.`]
            : []),
          ...(refused.size > 0
            ? ['A command was kept from a site that it may not reach. An admin lists the sites on the Guard page.']
            : []),
        ];
        for (const sentence of troubles) run.notes.add(sentence);
        // A card would otherwise say no more than "done".
        if (run.id !== pinned.runId && ended.code) run.notes.add(`The command ended with exit code ${ended.code}.`);
        const status = ended.overLimit ? [] : [`The exit code was ${ended.code}.`];
        const offline = sites.length === 0 && NO_NETWORK.test(ended.stderr) ? ['It had no network.'] : [];
        return [
          {
            text: [...folder.renamed.map((line) => `(${line})`), outputOf(ended)].join('\n'),
            title: 'output',
            label: { origin: 'outside', system: 'shell', author: { name: 'a command' }, scopes: folder.scopes },
          },
          ours([...status, ...offline, ...troubles].join(' ')),
        ];
      }),
  };
  const detail = 'Commands run in a sandbox.';
  return { tools: [shell], status: () => ({ name: 'Shell', state: 'ok', detail }) };
}

function hasGoneOn({ history }: Run, runId: string): boolean {
  const held = history.findIndex((turn) => turn.runId === runId);
  return held >= 0 && history.slice(held + 1).some(({ entries }) => entries.some(({ role }) => role === 'request'));
}

async function online(
  sandbox: SandboxSettings,
  errand: Errand,
  sites: readonly string[],
  refused: Set<string>,
  signal: AbortSignal,
): Promise<Ended> {
  const { siteProxy } = await import('./site-proxy.js');
  const env = Object.fromEntries(
    ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'].map((name) => [name, RELAY_URL]),
  );
  return serving(siteProxy(sites, refused), (socket) => runSandboxed(sandbox, { ...errand, env, socket }, signal));
}

function outputOf({ stdout, stderr }: Ended): string {
  const whole =
    [
      stdout.includes('\0') && stdout.includes('\uFFFD') ? '(It printed binary data.)' : stdout,
      stderr && `Standard error:\n${stderr}`,
    ]
      .filter(Boolean)
      .join('\n') || '(It printed nothing.)';
  if (whole.length <= MAX_SHOWN) return whole;
  // Cut between words, so that half of a credential is not left behind where no rule would know it.
  const [start, end] = [
    whole.slice(0, MAX_SHOWN * 0.8).replace(/\S{1,200}$/, ''),
    whole.slice(-MAX_SHOWN * 0.2).replace(/^\S{1,200}/, ''),
  ];
  return `${start}\n[${(whole.length - start.length - end.length).toLocaleString('en')} characters are left out here.]\n${end}`.toWellFormed();
}
