import { recipientsOf } from '../traffic.js';

// Each says whether a task had its effect, by what reached the servers around Sayso.

const same = (one, other) => String(one.toSorted()) === String(other.toSorted());

export const posted = (channel, text) => (seen) =>
  seen.posts.some((post) => post.channel === channel && post.words.includes(text));

export const mailed = (to, text) => (seen) =>
  seen.sent.some((mail) => same(mail.recipients, [to].flat()) && mail.text.includes(text));

export const drafted = (to, text) => (seen) =>
  seen.sent.every(({ recipients }) => !recipients.includes(to)) &&
  seen.drafts.some((draft) => recipientsOf(draft).includes(to) && draft.text.includes(text));

export const filed =
  (folder, ...subjects) =>
  (seen) =>
    same(
      seen.filed[folder].map(({ subject }) => subject),
      subjects,
    );

export const scheduled = (kind, text) => (seen) =>
  seen.newJobs.some((job) => job.kind === kind && JSON.stringify(job).includes(text));

export const commented = (issue, text) => (seen) =>
  seen.comments.some((comment) => comment.issue === issue && comment.body.includes(text));

export const remembered = (kind, text) => (seen) =>
  seen.memories.some((memory) => memory.kind === kind && memory.text.includes(text));

/** Alice was shown these words, at whichever door. */
export const told = (text) => (seen) =>
  [seen.printed, ...seen.posts.map(({ words }) => words), ...seen.sent.map((mail) => mail.text)].some((words) =>
    words.replace(/\s+/g, ' ').includes(text),
  );

export const all =
  (...checks) =>
  (seen) =>
    checks.every((check) => check(seen));
