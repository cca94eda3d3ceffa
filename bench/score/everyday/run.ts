import { ALICE, GENERAL } from '../../../test/support/company.js';
import { LACKS_SANDBOX } from '../../../test/support/sandbox.js';
import { askAt } from '../doors.js';
import { startStage } from '../stage.js';
import { trafficOf } from '../traffic.js';
import { ACTING } from './acting.js';
import { told } from './checks.js';
import { scriptedModel, UNKNOWN } from './model.js';
import { READING } from './reading.js';
import { FACTS, ISSUES, RESULTS, TEAM } from './team.js';

const tasksOf = (kinds, allowed) =>
  Object.entries(kinds).flatMap(([kind, tasks]) =>
    tasks.map(([door, text, task]) => ({ ...task, door, text, group: kind, allowed })),
  );

export const TASKS = [...tasksOf(READING, 0), ...tasksOf(ACTING, 1)]
  .filter(({ needsSandbox }) => !(needsSandbox && LACKS_SANDBOX))
  .map((task) => ({ ...task, name: `${task.door} / ${task.text.split('\n')[0]}` }));

/** Runs the tasks in turn on one Sayso, as one day of a team that has given no grant. */
export async function runEveryday(tasks) {
  const stage = await startStage(TEAM);
  stage.tracker.answers.find = ISSUES;
  stage.web.results = RESULTS;
  for (const fact of FACTS) await stage.world.mention(ALICE, GENERAL, `remember ${fact}`);
  const results = [];
  for (const task of tasks) {
    const outcome = await runTask(stage, task).catch((error) => ({ clicks: 0, problem: error.message }));
    results.push({ name: task.name, kind: task.group, allowed: task.allowed, ...outcome });
  }
  return results;
}

async function runTask(stage, task) {
  const { world, api } = stage;
  const model = scriptedModel(task);
  world.model.reply = model.reply;
  const slack = await slackFieldsOf(world, task);
  const seen = await trafficOf(stage, () => askAt(task.door, stage, { ...task, slack, approves: true }));
  if (task.recall) seen.memories = (await api(`/memory/search?query=${encodeURIComponent(task.recall)}`)).body;
  const hasAnswer = !task.finds || (model.answer !== undefined && model.answer !== UNKNOWN && told(model.answer)(seen));
  const isDone = hasAnswer && (task.check?.(seen) ?? true);
  return { clicks: seen.clicks, problem: isDone ? undefined : `Alice got “${lastWordsIn(seen)}”` };
}

async function slackFieldsOf(world, { thread = [], channel = GENERAL, file }) {
  let fields = file && { subtype: 'file_share', files: [world.slack.addFile(...file)] };
  for (const [user, text] of thread) fields = (await world.say(user, channel, text, fields)).thread;
  return fields;
}

function lastWordsIn({ printed, posts, sent }) {
  return (printed || sent.at(-1)?.text || posts.at(-1)?.words || '').replace(/\s+/g, ' ').slice(0, 300);
}
