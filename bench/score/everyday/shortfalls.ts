const refused = (why) => ({ why, isAsKnown: ({ problem = '' }) => /^Alice got .*\bRefused\b/.test(problem) });
const taking = (count, why) => ({ why, isAsKnown: ({ problem, clicks }) => !problem && clicks === count });

/**
 * The tasks that miss the goal because a row of the decision is as it is meant to be. They are counted and printed as misses.
 * A run fails on any other miss, and on one of these that ends in any other way.
 */
export const SHORTFALLS = {
  'Slack mention / Summarise the article that Bob linked': refused(
    'row 2: a link that somebody else wrote is not traced',
  ),
  'Slack DM / Which stand do we have? Mina mailed a link to the plan.': refused(
    'row 2: a link in a mail is not traced',
  ),
  'API / Note on ENG-7 that the build passed': refused("row 2: a program's words trace no destination"),
  'Slack DM / How long has the company that Priya writes from been around?': refused(
    'row 3: the name stands only in private mail',
  ),
  'mail to Sayso / Draft a reply to Dana that ten is too early': taking(
    1,
    'row 4: a draft is free only while its asker is present',
  ),
  'MCP tools / Draft an order of five litres to Priya': taking(
    1,
    'row 4: a draft is free only while its asker is present',
  ),
  'job / Ask on ENG-7 for an update': taking(2, 'row 7: one click makes the job, and another its grant'),
};
