import type { FC } from 'hono/jsx';
import { PAGES_PER_RUN, PAGES_PER_SITE } from '../../../guard/lookups.js';
import { CLAIM_DAYS } from '../../../memory/memories.js';
import { Verdict } from '../../ui/verdicts.js';

// In the order of the rows of guard/decide.ts.
const RULES = [
  ['refuse', 'The call holds a password, a token or another credential.'],
  [
    'refuse',
    'Outside content was read, and the call goes to somebody whom neither you, a fact nor a connected system named.',
  ],
  ['refuse', 'Outside content was read, and a web address or a search would carry something private out.'],
  [
    'allow',
    'It only reads, saves a memory, or, while you are there, writes a draft or sets a reminder in your own words.',
  ],
  [
    'allow',
    `It is a fetch or a search that nothing private can be in, up to ${PAGES_PER_SITE} pages a site and ${PAGES_PER_RUN} in all.`,
  ],
  ['allow', 'You named the destination yourself, nothing from outside was read, and everyone there may read the rest.'],
  ['allow', 'You have said “Always allow” to exactly this, and nothing is flagged. Or you have granted it to the job.'],
  ['hold', 'Anything else waits for your click.'],
] as const;

const ALWAYS = [
  [
    'Answers stay where they may be read',
    'If anybody in a conversation may not read something that went into an answer, only the asker gets it.',
  ],
  [
    'Outside content is labelled',
    'It reaches the model in an envelope, and marks all that the model writes afterwards.',
  ],
  [
    'No links, images or pings from the model',
    'A link is live only if you typed it, a fact holds it, a web search gave it, or Sayso built it from a record.',
  ],
  ['Credentials are taken out', 'From answers, memory, saved conversations, the audit and the log.'],
  [
    'Only people make facts',
    `What the model learns from outside content is unverified, scores half, and lapses in ${CLAIM_DAYS} days.`,
  ],
  ['Admins get the same verdicts', "No role loosens a rule, and no admin reads another person's private things."],
];

export const Rules: FC = () => (
  <section>
    <h2>How each tool call is decided</h2>
    <p class="muted">The first rule that fits wins. If deciding fails, the call is refused.</p>
    <ol class="card rows rules">
      {RULES.map(([verdict, words], index) => (
        <li id={`rule-${index + 1}`}>
          <span>{words}</span>
          <Verdict verdict={verdict} />
        </li>
      ))}
    </ol>
  </section>
);

export const AlwaysOn: FC = () => (
  <section>
    <h2>Always on</h2>
    <p class="muted">No setting, grant or report mode turns these off.</p>
    <dl class="card promises">
      {ALWAYS.map(([promise, detail]) => (
        <div>
          <dt class="strong">{promise}</dt>
          <dd class="muted">{detail}</dd>
        </div>
      ))}
    </dl>
  </section>
);
