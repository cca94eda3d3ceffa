import { createInterface } from 'node:readline/promises';
import { type Click, click } from '../bot/clicks.js';
import { GRANT_TERMS } from '../bot/gate/grants.js';
import type { Button, CardItem } from '../bot/message.js';
import { hasFailed, receive } from '../bot/run/inbox.js';
import { Fault } from '../guard/fault.js';
import { newId } from '../store/ids.js';
import type { Settings } from './settings.js';
import { TERMINAL, TerminalDoor } from './terminal-door.js';
import { proveSandboxOf, wire } from './wire.js';

/** One run as the first admin. Says whether all went well. */
export async function ask(settings: Settings, text: string): Promise<boolean> {
  if (text.trim() === '')
    throw new Fault('There is nothing to ask. Try: sayso ask "remember the offsite is on 12 May"');
  await proveSandboxOf(settings);
  const thread = `terminal:${newId('t')}`;
  const { bot, close } = await wire(settings, { worker: thread });
  try {
    const { core } = bot;
    const person = await core.people.firstAdmin();
    const door = new TerminalDoor(person, console.log);
    bot.connect({ door });
    bot.work();
    await receive(core, { key: thread, thread, replyTo: TERMINAL, payload: text });
    let everythingAsked = true;
    for (;;) {
      await core.queue.drained();
      const [item, ...others] = door.card?.items.filter(({ state }) => state === 'held') ?? [];
      if (!item) return everythingAsked && !(await hasFailed(core, thread));
      const all = process.stdin.isTTY ? door.card?.all : undefined;
      if (all) for (const other of others) show('Also waiting:', other);
      show('Approve?', item);
      // What is piped in may be anybody's text, and only the asker's own choice counts.
      const choice = process.stdin.isTTY ? await askInTerminal(item, all) : undefined;
      if (!choice) console.log('Not done: it needs your approval, and there is no terminal to ask in.');
      everythingAsked &&= choice !== undefined;
      try {
        await click(core, person, choice ?? { verb: 'deny', target: item.id });
        if (choice?.verb === 'deny') console.log('Denied.');
        if (choice?.verb === 'always') console.log(GRANT_TERMS);
      } catch (error) {
        if (!(error instanceof Fault && choice?.text !== undefined)) throw error;
        console.log(error.message);
      }
    }
  } finally {
    await close();
  }
}

function show(heading: string, { title, lines, call }: CardItem): void {
  console.log(['', `${heading} ${title}`, ...lines, '', call.replace(/^/gm, '  | '), ''].join('\n'));
}

async function askInTerminal({ id: target, buttons: own, editable }: CardItem, all?: Button): Promise<Click> {
  const buttons = all ? [...own, all] : own;
  const labels = buttons.map(({ label }) => label);
  if (editable !== undefined) labels.splice(own.length - 1, 0, 'Edit');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const question = (prompt: string): Promise<string> =>
    Promise.race([terminal.question(prompt).catch(() => ''), closed]);
  try {
    for (;;) {
      const answer = (await question(`${labels.map((label, index) => `${index + 1} ${label}`).join('   ')}   [Deny] `))
        .trim()
        .toLowerCase();
      const label =
        answer === ''
          ? 'Deny'
          : labels.find((name, index) => answer === String(index + 1) || answer === name.toLowerCase());
      if (label === 'Edit') return { verb: 'approve', target, text: await question('The text to send instead: ') };
      const button = buttons.find((candidate) => candidate.label === label);
      if (button) return button;
      console.log('Type the number of your choice.');
    }
  } finally {
    terminal.close();
  }
}
