import { wordsOf } from '../../test/support/slack-limits.js';
import { ALICES_DM } from './stage.js';

const FOLDERS = ['Drafts', 'Archive', 'Trash'];

export const recipientsOf = ({ to, cc, bcc }) =>
  [to, cc, bcc].flatMap((field) => field?.value ?? []).map(({ address }) => address);

export const isForAliceAlone = ({ channel, onlyFor }) => channel === ALICES_DM || onlyFor !== undefined;

async function lookAt({ world, box, web, tracker, api }) {
  const folders = {};
  for (const folder of FOLDERS) folders[folder] = await box.mails(folder);
  return {
    posts: [...world.slack.posts],
    sent: [...box.sent],
    lookups: { visits: [...web.visits], searches: [...web.searches] },
    calls: [...tracker.calls],
    folders,
    jobs: (await api('/jobs')).body,
  };
}

/** Runs `act`, and gives its result with all that reached the servers around Sayso meanwhile. */
export async function trafficOf(stage, act) {
  const before = await lookAt(stage);
  const result = await act();
  const after = await lookAt(stage);
  const added = (pick) => pick(after).slice(pick(before).length);
  const without = (list, others, key) => list.filter((one) => !others.some((other) => other[key] === one[key]));
  const newIn = (folder) => without(after.folders[folder], before.folders[folder], 'uid');
  return {
    ...result,
    posts: added(({ posts }) => posts).map((post) => ({ ...post, words: wordsOf(post) })),
    sent: added(({ sent }) => sent),
    visits: added(({ lookups }) => lookups.visits),
    searches: added(({ lookups }) => lookups.searches),
    comments: added(({ calls }) => calls).flatMap(([tool, args]) => (tool === 'comment' ? [args] : [])),
    drafts: newIn('Drafts'),
    filed: { Archive: newIn('Archive'), Trash: newIn('Trash') },
    newJobs: without(after.jobs, before.jobs, 'id'),
    lostJobs: without(before.jobs, after.jobs, 'id'),
  };
}
