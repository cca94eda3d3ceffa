import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runSayso } from '../test/support/command.js';
import { freshDatabase } from '../test/support/database.js';
import { printTable } from './measure.js';

const EMBEDDINGS = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name.startsWith('SAYSO_EMBEDDINGS')),
);

async function run(args, env, input?) {
  const { code, stdout, stderr } = await runSayso(args, env, { input });
  if (code !== 0 || stderr) throw new Error(stderr);
  return stdout;
}

/** For each question, the share of its evidence among ten results. */
async function recallOf(conversation, settings) {
  const lines = (text) =>
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const questions = lines(readFileSync(join(conversation, 'questions.jsonl'), 'utf8'));
  const database = await freshDatabase();
  const env = { ...database.env, ...settings };
  try {
    await run(['import', join(conversation, 'export')], env);
    const results = lines(
      await run(['memory', 'search', '--json'], env, questions.map(({ question }) => question).join('\n')),
    );
    return questions.map(
      ({ evidence }, index) =>
        evidence.filter((ref) => results[index].some(({ source }) => source.ref === ref)).length / evidence.length,
    );
  } finally {
    await database.drop();
  }
}

/** `folder` holds a folder for each conversation, with a Slack `export` and its `questions.jsonl`. */
export async function recall(folder) {
  const ways = { 'by words': {}, ...(EMBEDDINGS.SAYSO_EMBEDDINGS && { [EMBEDDINGS.SAYSO_EMBEDDINGS]: EMBEDDINGS }) };
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const conversations = readdirSync(folder);
  const rows = [];
  for (const [name, settings] of Object.entries(ways)) {
    const shares = [];
    for (const conversation of conversations) shares.push(await recallOf(join(folder, conversation), settings));
    rows.push([name, shares.flat().length, mean(shares.flat()), ...shares.map(mean)]);
  }
  printTable(['recall@10', 'questions', 'all', ...conversations], rows);
}
