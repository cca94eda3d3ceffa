import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { simpleParser } from 'mailparser';
import { readMbox } from '../src/connectors/mail/read/mbox.js';
import { readMail } from '../src/connectors/mail/read/read-mail.js';
import { median, printTable, proseMaker, timed } from './measure.js';

const ROUNDS = 5;

export async function mailsIn(folder: string): Promise<Buffer[]> {
  const scratch = await mkdtemp(join(tmpdir(), 'sayso-bench-'));
  const mails = [];
  try {
    for (const name of (await readdir(folder)).filter((file) => /\.(eml|mbox)(\.gz)?$/.test(file))) {
      const path = name.endsWith('.gz') ? join(scratch, 'unpacked') : join(folder, name);
      if (name.endsWith('.gz'))
        await pipeline(createReadStream(join(folder, name)), createGunzip(), createWriteStream(path));
      for await (const { bytes } of readMbox(path)) if (bytes) mails.push(Buffer.from(bytes));
    }
  } finally {
    await rm(scratch, { recursive: true });
  }
  if (mails.length === 0) throw new Error(`${folder} holds no .eml, .mbox or .mbox.gz file.`);
  return mails;
}

/** Reads a folder of ordinary mail, beside mailparser's `simpleParser` with its defaults. */
export async function benchMail(folder: string): Promise<void> {
  const mails = await mailsIn(folder);
  let errors = 0;
  let flagged = 0;
  for (const bytes of mails) {
    const result = await readMail(bytes);
    if (result.kind === 'skipped') errors++;
    else if (result.mail.signs.length > 0) flagged++;
  }

  const rate = async (read) =>
    (mails.length * 1_000) /
    (await timed(1, async () => {
      for (const bytes of mails) await read(bytes);
    }));
  // The two take turns, so that other load falls on both.
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push([await rate(simpleParser), await rate(async (bytes) => (await readMail(bytes)).mail?.signs)]);
  const [bare, ours] = [0, 1].map((side) => median(rounds.map((rates) => rates[side])));

  printTable(
    ['mails', 'errors', 'flagged', '`simpleParser` (mails/s)', 'Sayso (mails/s)', 'ratio'],
    [
      [
        String(mails.length),
        errors,
        `${flagged} (${((100 * flagged) / mails.length).toFixed(2)}%)`,
        bare,
        ours,
        ours / bare,
      ],
    ],
  );
}

/** The mails of a folder over and over, each time under a new id, or else invented ones. */
export async function mailsFrom(folder, count) {
  const prose = proseMaker(3);
  const real = folder && (await mailsIn(folder));
  const body = (index) =>
    real
      ? real[index % real.length].toString('latin1').replace(/^Message-ID:/im, 'X-Was:')
      : `From: ${prose(1)}@example.com\nTo: me@example.com\nSubject: ${prose(5)}\n\n${Array.from({ length: 5 + (index % 30) }, () => prose(9)).join('\n')}\n`;
  return Array.from({ length: count }, (_, index) => `Message-ID: <${index}@example.com>\n${body(index)}`);
}
