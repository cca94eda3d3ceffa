import type { FC } from 'hono/jsx';
import type { Core } from '../../bot/core.js';
import { describeCarried, describeGrant } from '../../bot/gate/grants.js';
import type { Grant } from '../../guard/grant.js';
import { counted } from './format.js';
import { Act, Row, When } from './parts.js';

export const GrantRow: FC<{ core: Core; grant: Grant }> = async ({ core, grant }) => {
  const carried = await describeCarried(core, grant.job?.sources ?? []);
  return (
    <Row
      title={describeGrant(core, grant)}
      note={
        <>
          {counted(grant.usesLeftToday, 'use')} left today. Ends <When time={grant.expiresAt} now={core.clock()} />.
          {carried.length > 0 && ` It may carry anything from ${carried.join(' and ')}.`}
        </>
      }
    >
      <Act button={{ label: 'Renew', verb: 'renew', target: grant.id }} />
      <Act button={{ label: 'Revoke', verb: 'revoke', target: grant.id }} />
    </Row>
  );
};
