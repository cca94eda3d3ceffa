import { readMail } from '../../src/connectors/mail/read/read-mail.js';
import { mailsIn } from '../mail.js';
import { proseMaker } from '../measure.js';

/** Gives one sentence after another: those of a folder of mail, or else invented ones. */
export async function sentenceMaker(folder) {
  const prose = proseMaker(1);
  if (!folder) return () => `The ${prose(13)}.`;
  const found = new Set();
  for (const bytes of await mailsIn(folder)) {
    const words = (await readMail(bytes)).mail.ownWords.replace(/\s+/g, ' ');
    for (const [sentence] of words.matchAll(/(?<=^|[.!?] )[A-Z][\w ,'-]{30,200}\./g)) found.add(sentence);
  }
  const sentences = [...found];
  let count = 0;
  // A number keeps the second time round from being a repeat of the first.
  return () => sentences[count++ % sentences.length].replace(/\.$/, count > sentences.length ? ` ${count}.` : '.');
}

/** The kinds of text that people bring, each as a function of its length. */
export function shapesOf(sentence) {
  const word = (index) => sentence().split(' ')[1 + (index % 3)] ?? 'x';
  const lines = {
    prose: () => `${sentence()} `,
    'a table of figures': (n) =>
      `2026-03-${10 + (n % 18)},${word(n)},${(n * 7919) % 99_991}.${n % 100},+49 30 ${1e6 + n}\n`,
    'a log in JSON': (n) =>
      `${JSON.stringify({ id: (n * 2_654_435_761).toString(16), key: word(n), msg: sentence() })}\n`,
    'links and addresses': (n) => `- [${word(n)}](https://site${n}.example.com/a/${n}?ref=${n}) by p${n}@example.org\n`,
    'a Markdown table': (n) => (n === 1 ? '|-|-|-|\n' : `| **${word(n)}** | ${n} | \`${word(n)}\` |\n`),
    Japanese: (n) => `第${n}回の会議は来週の火曜日に東京で行われます。`,
    base64: () => Buffer.from(sentence()).toString('base64url'),
  };
  const grown = (line) => (length) => {
    let text = '';
    for (let n = 0; text.length < length; n++) text += line(n);
    return text.slice(0, length);
  };
  return Object.fromEntries(Object.entries(lines).map(([name, line]) => [name, grown(line)]));
}
