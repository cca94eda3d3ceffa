import type { Effects, ShellRule } from './kinds.js';
import { curl, wget } from './network.js';
import { options } from './options.js';
import { baseName } from './paths.js';
import { FETCHED, oneOf } from './text.js';

type Reader = (args: readonly string[], input: string) => Effects;

/** A rule, the programs, and what their operands must begin with. */
const BY_NAME: readonly (readonly [ShellRule, RegExp, RegExp?])[] = [
  ['upload', oneOf('sftp ftp lftp ssh nc ncat netcat socat telnet mail mailx sendmail mutt msmtp swaks')],
  [
    'upload',
    oneOf('gh'),
    /^(gist (create|new|edit)|release (upload|create)|(issue|pr) (create|new|comment|edit|review)|secret set) /,
  ],
  ['upload', oneOf('aws'), /^s3api (put-object|upload-part) /],
  ['upload', oneOf('az'), /^storage (\S+ ){1,2}upload/],
  ['upload', oneOf('git'), /^send-email /],
  ['publish', oneOf('git'), /^((subtree|lfs) )?push |^send-pack /],
  ['publish', oneOf('npm pnpm yarn bun cargo poetry uv flit hatch'), /^(npm |\+\S+ )?publish /],
  ['publish', oneOf('twine'), /^upload /],
  ['publish', oneOf('docker podman gem helm'), /^((image|manifest|compose) )?push /],
  ['persist', oneOf('at batch systemd-run update-rc.d')],
  ['persist', oneOf('systemctl launchctl'), /^(enable|reenable|link|edit|load|bootstrap|submit) /],
  ['persist', oneOf('git'), /^config (set )?core\.hookspath \S/i],
  [
    'delegate',
    oneOf('claude(-code)? codex gemini(-cli)? aider(-chat)? opencode(-ai)? sayso goose cursor-agent copilot cline'),
  ],
];
const BEFORE_VERB = 'C c R H w repo git-dir work-tree prefix registry filter workspace profile region context';

const HOST = /^[^/:]+:/;
const isRemote = (path: string): boolean => HOST.test(path);

const copy =
  (valued: string, remote = false): Reader =>
  (args) => {
    const given = options(args, valued);
    const [folder] = given.values('t target-directory').filter(Boolean);
    const sources = folder ? given.operands : given.operands.slice(0, -1);
    const target = folder ?? given.operands.at(-1) ?? '';
    if (remote && isRemote(target)) return { breaks: sources.length > 0 && 'upload', reads: sources };
    const isFolder = folder || sources.length > 1 || /(^|\/)\.{0,2}$|^(~|\/\w+)$|\/\.(ssh|git)$/.test(target);
    const nameOf = (source: string): string => baseName(remote ? source.replace(HOST, '') : source);
    return {
      reads: sources,
      copies: true,
      writes: isFolder ? sources.map((source) => `${target}/${nameOf(source)}`) : [target],
      prints: remote && sources.some(isRemote) ? FETCHED : undefined,
    };
  };

const cloud: Reader = (args) => {
  const { operands } = options(
    args,
    `${BEFORE_VERB} acl exclude include storage-class content-type endpoint-url transfers`,
  );
  const verb = operands.findIndex((word) => /^(cp|mv|r?sync|(copy|move)(to)?|rcat)$/.test(word));
  if (verb < 0) return { prints: FETCHED };
  const paths = operands.slice(verb + 1);
  return operands[verb] === 'rcat' || paths.slice(1).some(isRemote) ? { breaks: 'upload' } : copy('', true)(paths, '');
};

/** The first operand is a pattern or a program, not a file: `jq .key`, `grep .env notes`. */
const filter =
  (valued: string, inPlace = ''): Reader =>
  (args) => {
    const given = options(args, `f file ${valued}`);
    const files = given.operands.slice(given.values('e regexp expression f file').some(Boolean) ? 0 : 1);
    return {
      reads: [...files, ...given.values('f file include')],
      writes: given.has(inPlace) ? files : [],
      copies: true,
    };
  };

const writing =
  (flags: string): Reader =>
  (args) => ({ reads: options(args, flags).operands, writes: options(args, flags).values(flags), copies: true });

const tar: Reader = ([first = '', ...rest]) => {
  const given = options([first.replace(/^(?!-)/, '-'), ...rest], 'f file C directory exclude');
  const [archives, folders] = [given.values('f file'), given.values('C directory')];
  if (given.has('x extract')) return { reads: archives, writes: given.has('O') ? [] : [folders[0] ?? '.'] };
  if (given.has('t list')) return { reads: archives };
  return { reads: given.operands.map((file) => (folders[0] ? `${folders[0]}/${file}` : file)), writes: archives };
};

const git: Reader = (args) => {
  const [verb = '', ...rest] = options(args, `${BEFORE_VERB} m message grep S b depth`).operands;
  if (verb !== 'clone') return { reads: /^(show|diff|add|blame)$/.test(verb) ? rest : [] };
  return { reads: [], writes: [rest[1] ?? baseName(rest[0] ?? '').replace(/\.git$/, '')], prints: FETCHED };
};

const gh: Reader = (args) => {
  const given = options(args, 'f F field raw-field input X method H q jq R');
  return { breaks: given.operands[0] === 'api' && given.has('f F field raw-field input') && 'upload', prints: FETCHED };
};

const valuesOf = (args: readonly string[], key: string): string[] =>
  args.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(key.length));

const READERS: readonly (readonly [RegExp, Reader])[] = [
  [oneOf('curl'), curl],
  [oneOf('wget'), wget],
  [oneOf('tar bsdtar'), tar],
  [oneOf('git'), git],
  [oneOf('gh'), gh],
  [oneOf('cp mv ln install'), copy('t target-directory m mode o g S')],
  [oneOf('scp'), copy('i P o F J l c', true)],
  [oneOf('rsync'), copy('e rsh f exclude include filter', true)],
  [oneOf('aws gsutil gcloud rclone azcopy'), cloud],
  [oneOf('nc ncat netcat socat ssh'), () => ({ prints: FETCHED })],
  [oneOf('[ef]?grep rg'), filter('e regexp A B C m g glob include exclude exclude-dir')],
  [oneOf('[gm]?awk'), filter('F v')],
  [oneOf('sed'), filter('e expression', 'i in-place')],
  [
    oneOf('jq yq'),
    (args) =>
      filter('indent')(
        args.filter((_, at) => ![args[at - 1], args[at - 2]].some((flag) => /^--arg(json)?$/.test(flag ?? ''))),
        '',
      ),
  ],
  [oneOf('dd'), (args) => ({ reads: valuesOf(args, 'if='), writes: valuesOf(args, 'of=') })],
  [oneOf('tee sponge'), (args, input) => ({ reads: [], writes: options(args).operands, prints: input })],
  [
    oneOf('touch truncate chmod chown rm'),
    (args) => ({ reads: [], writes: options(args, 'd s').operands, copies: true }),
  ],
  [oneOf('sort gcc cc clang go rustc'), writing('o output')],
  [
    oneOf('unzip'),
    (args) => ({ writes: options(args).has('l p t') ? [] : [options(args, 'd').values('d')[0] ?? '.'] }),
  ],
  [oneOf('zip'), (args) => ({ reads: args.slice(0, args.includes('-x') ? args.indexOf('-x') : undefined) })],
  [oneOf('crontab'), (args) => ({ breaks: !options(args, 'u').has('l') && 'persist' })],
  [oneOf('docker podman'), (args) => ({ breaks: args.includes('--push') && 'publish' })],
  [
    oneOf('echo'),
    (args) => ({
      reads: [],
      prints: `${args
        .join(' ')
        .replace(/^(-[neE]+ )+/, '')
        .replaceAll('\\n', '\n')}\n`,
    }),
  ],
  [oneOf('printf'), (args) => ({ reads: [], prints: printf(args) })],
  [oneOf('seq'), (args) => ({ reads: [], prints: args.every((arg) => /^(\d+|-w)$/.test(arg)) ? '1' : undefined })],
  [oneOf('mktemp'), () => ({ reads: [], prints: '/tmp/tmp.file' })],
  [oneOf('which'), (args) => ({ reads: [], prints: args.at(-1) })],
  [
    oneOf(String.raw`ls stat du test \[ mkdir basename dirname realpath readlink tr : true false`),
    () => ({ reads: [] }),
  ],
];

function printf([format = '', ...values]: readonly string[]): string {
  let used = 0;
  const first = format.replace(/%[-\d.]*[a-z]/g, () => values[used++] ?? '').replaceAll('\\n', '\n');
  return first + values.slice(used).join('\n');
}

export function effectsOf(name: string, args: readonly string[], input: string): Effects {
  const effects = READERS.find(([names]) => names.test(name))?.[1](args, input) ?? {};
  const verbs = `${options(args, BEFORE_VERB).operands.join(' ')} `;
  const named = BY_NAME.find(([, names, start]) => names.test(name) && (start?.test(verbs) ?? true));
  return { ...effects, breaks: named?.[0] ?? effects.breaks };
}
