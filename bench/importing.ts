import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { simpleParser } from 'mailparser';
import { runSayso } from '../test/support/command.js';
import { SAYSO, withBot } from './bots.js';
import { mailsFrom } from './mail.js';
import { median, printTable, proseMaker, timed } from './measure.js';

const MESSAGES = 100_000;
const MAILS = 10_000;
const prose = proseMaker(3);

function writeExport(folder) {
  mkdirSync(join(folder, 'talk'), { recursive: true });
  writeFileSync(join(folder, 'channels.json'), '[{"id":"C1","name":"talk"}]');
  for (let day = 0; day < MESSAGES / 100; day++) {
    const message = (_, index) => ({
      type: 'message',
      user: `U${index % 9}`,
      ts: `${16e8 + day * 86_400 + index * 60}.000100`,
      text: prose(4 + (index % 30)),
    });
    writeFileSync(join(folder, 'talk', `${day + 1_000}.json`), JSON.stringify(Array.from({ length: 100 }, message)));
  }
}

/** Imports through the command. With `meanwhile`, a running Sayso is asked one mention after another. */
function imported(write, meanwhile) {
  return withBot(SAYSO, async ({ database, mention }) => {
    const path = join(database.home, 'input');
    write(path);
    const alone = await timed(300, () => mention('hello'));
    let isDone = false;
    const times = [];
    const took = timed(1, () => runSayso(['import', path], database.env)).finally(() => {
      isDone = true;
    });
    while (meanwhile && !isDone) times.push(await timed(1, () => mention('hello')));
    return { seconds: (await took) / 1_000, alone, times };
  });
}

export async function importing(folder) {
  const mails = await mailsFrom(folder, MAILS);
  const parsed = await timed(1, async () => {
    for (const mail of mails) await simpleParser(Buffer.from(mail, 'latin1'));
  });
  const mbox = mails
    .map((mail) => `From - Mon Jan  4 10:00:00 2021\n${mail.replace(/^(?=>*From )/gm, '>')}\n\n`)
    .join('');
  const mail = await imported((path) => writeFileSync(path, mbox, 'latin1'));
  const slack = await imported(writeExport);
  printTable(
    ['import', 'records', 'a second', 'bare simpleParser', 'ratio'],
    [
      ['an mbox', MAILS, MAILS / mail.seconds, MAILS / (parsed / 1_000), parsed / 1_000 / mail.seconds],
      ['a Slack export', MESSAGES, MESSAGES / slack.seconds, '', ''],
    ],
  );
  const { alone, times } = await imported(writeExport, true);
  printTable(
    ['mention to answer (ms)', 'median', 'longest'],
    [
      ['alone', alone, ''],
      ['during an import', median(times), Math.max(...times)],
    ],
  );
}
