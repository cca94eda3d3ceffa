import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import pLimit from 'p-limit';
import { unlessAborted } from '../../../bot/abort.js';
import type { Check } from '../../../bot/check.js';
import { INSTRUCTIONS, situation, transcriptOf } from '../../../bot/model/prompt.js';
import { nonsenseIn, sentenceForStatus } from '../../../bot/model/trouble.js';
import type { Usage } from '../../../bot/model/usage.js';
import { estimateTokens, fitted } from '../../../bot/model/window.js';
import type { Engine, Toolbox } from '../../../bot/run/engine.js';
import type { Run } from '../../../bot/run/run.js';
import { createFramer } from '../../../guard/envelope.js';
import { Fault } from '../../../guard/fault.js';
import { stripInvisible } from '../../../guard/invisible.js';
import { withoutMarkers } from '../../../guard/markers.js';
import type { Clock } from '../../../store/clock.js';
import { newId } from '../../../store/ids.js';
import { LANDMARK, PATH } from '../layout.js';
import type { Ended, SandboxSettings } from '../sandbox.js';
import { NODE, programOn, runSandboxed } from '../sandbox.js';
import { serving } from '../socket.js';
import { CLAUDE } from './claude.js';
import { CODEX } from './codex.js';
import { gatewayServer } from './gateway.js';
import type { CliSettings, CodingProgram } from './program.js';
import { ProgramFailure } from './program.js';

const PROGRAMS: Readonly<Record<string, CodingProgram>> = { claude: CLAUDE, codex: CODEX };
/** Each is a large program. A delegate's is not counted, since its parent's waits for it. */
const AT_ONCE = 4;
const MEGABYTES = 2_048;
/** The run's own limit ends it sooner. */
const SECONDS = 3_600;

export type CliOptions = {
  readonly cli: CliSettings;
  readonly sandbox: SandboxSettings;
  readonly usage: Pick<Usage, 'check' | 'add'>;
  readonly clock: Clock;
};

/** Has Claude Code or Codex take a run to its answer, in a sandbox. Each of its tool calls comes back here, and passes the gate. */
export class CliEngine implements Engine {
  readonly hasModel = true;
  readonly mode: string;
  readonly room: number;
  readonly #name: string;
  readonly #model: string | undefined;
  readonly #inTurn = pLimit(AT_ONCE);
  #last: Omit<Check, 'name'>;

  constructor(private readonly options: CliOptions) {
    const [name = '', model] = options.cli.name.split('/');
    this.#name = name;
    this.#model = model;
    this.mode = `on the program \`${options.cli.name}\``;
    this.room = options.cli.window / 2;
    this.#last = { state: 'ok', detail: `\`${this.#name}\` is set, and has not been run since Sayso started.` };
  }

  status(): Check {
    return { name: 'Model', ...this.#last };
  }

  /** Throws unless the program starts in the sandbox. */
  async prove(): Promise<void> {
    const { path, shown } = this.#locate();
    const { code, stderr } = await runSandboxed(this.options.sandbox, {
      command: [path, '--version'],
      shown: { ...shown, [NODE]: process.execPath },
      env: { PATH: `${dirname(NODE)}:${PATH}` },
      seconds: 60,
      megabytes: MEGABYTES,
    });
    if (code !== 0)
      throw new Fault(
        `\`${this.#name}\` does not start in the sandbox (${stderr.trim().slice(0, 200)}). Install it from npm, and put its own folder on the PATH.`,
      );
  }

  advance(run: Run, toolbox: Toolbox, signal: AbortSignal): Promise<string> {
    const work = (): Promise<string> => this.#advance(run, toolbox, signal);
    return run.isDelegate ? work() : unlessAborted(this.#inTurn(work), signal);
  }

  async #advance(run: Run, toolbox: Toolbox, stopped: AbortSignal): Promise<string> {
    const { cli, sandbox, usage, clock } = this.options;
    const program = PROGRAMS[this.#name] ?? CLAUDE;
    const payer = run.payer ?? run.person.id;
    await usage.check(payer);
    const input = transcriptOf(fitted(run, this.room), run.asker);
    const { path, shown } = this.#locate();
    const token = randomBytes(32).toString('hex');
    const instructions = `${INSTRUCTIONS}\n${situation(clock(), run.person.name, run.zone)}`;
    const { script, env } = program.start(
      { token, instructions, model: this.#model, hasTools: toolbox.tools.length > 0 },
      cli,
    );

    const own = new AbortController();
    const signal = AbortSignal.any([stopped, own.signal]);
    const inOrder = pLimit(1);
    const frame = createFramer(run.asker);
    const statuses: (number | undefined)[] = [];
    const call = async (tool: string, args: unknown): Promise<string> => {
      signal.throwIfAborted();
      const request = { id: newId('t').slice(-9), tool, args };
      run.write('', [request]);
      await toolbox.call(request);
      return (run.entries.at(-1)?.contents ?? []).map(frame).join('\n\n');
    };
    const gateway = gatewayServer({
      token,
      signal,
      tools: toolbox.tools,
      endpoints: program.endpoints,
      provider: await program.provider(cli),
      call: (tool, args) =>
        inOrder(call, tool, args).catch((error: unknown) => {
          own.abort(error);
          return 'The run has ended.';
        }),
      onAnswer: (status) => void statuses.push(status),
      fail: (fault) => own.abort(fault),
    });

    let answer: ReturnType<CodingProgram['answerIn']>;
    try {
      const errand = {
        command: ['bash', '-c', script, path],
        input,
        shown,
        seconds: SECONDS,
        megabytes: MEGABYTES,
        env: { ...env, PATH: `${dirname(NODE)}:${PATH}` },
      };
      const ended = await serving(gateway, (socket) => runSandboxed(sandbox, { ...errand, socket }, signal));
      answer = program.answerIn(ended.stdout);
      if (answer) this.#last = { state: 'ok', detail: `\`${this.#name}\` answered its last run.` };
      else throw new ProgramFailure(this.#failure(ended, statuses), lastWordsOf(ended));
    } finally {
      // A call that is under way belongs to this run, and no further one begins.
      own.abort(new Fault('The program has ended.'));
      await inOrder(() => undefined);
      // A run that was cut short has cost something too.
      const tokens =
        answer?.tokens || statuses.filter((status) => status === 200).length * estimateTokens(instructions + input);
      run.tokens += tokens;
      await usage.add(payer, tokens);
    }
    const nonsense = nonsenseIn(answer.text, []);
    if (nonsense) throw nonsense;
    return withoutMarkers(answer.text);
  }

  #failure({ code, overLimit }: Ended, statuses: readonly (number | undefined)[]): string {
    this.#last = {
      state: 'failing',
      detail: `The last run of \`${this.#name}\` failed. Run \`sayso doctor\` for the cause.`,
    };
    const status = statuses.at(-1);
    if (overLimit) return `I ended \`${this.#name}\`, since ${overLimit}, so try a smaller request.`;
    if (status === 401 && !this.options.cli.key)
      return "Codex's sign-in has run out, so ask an admin to run `codex login` again.";
    if (statuses.length > 0 && status !== 200) return sentenceForStatus(status);
    return `\`${this.#name}\` ended without an answer (exit code ${code}), so ask an admin to run \`sayso doctor\`.`;
  }

  /** It gets its own package, with the one for its platform that npm puts beside it, and nothing else from around there. */
  #locate(): { path: string; shown: Record<string, string> } {
    const found = programOn(this.options.sandbox, this.#name);
    if (!found)
      throw new Fault(
        `\`${this.#name}\` is not on the PATH, so ask an admin to install it, or to change \`SAYSO_MODEL\`.`,
      );
    const real = realpathSync(found);
    const [, packages, scope = '', rest] = /^(.*?\/node_modules\/(@(?:anthropic-ai|openai)))(\/.*)$/.exec(real) ?? [];
    const inside = packages ? `${LANDMARK}/node_modules/${scope}` : `${LANDMARK}/${this.#name}`;
    return { path: inside + (rest ?? ''), shown: { [inside]: packages ?? real } };
  }
}

function lastWordsOf({ stdout, stderr }: Ended): string {
  const said =
    [...stdout.matchAll(/"(?:result|message)":"((?:[^"\\]|\\.){0,300})/g)].at(-1)?.[1] ?? stderr.trim().slice(-300);
  return stripInvisible(said).replace(/\s+/g, ' ');
}
