import { Fault } from '../../guard/fault.js';
import { DAY } from '../../store/clock.js';
import { storedSetting, storeSetting } from '../../store/settings.js';
import type { Core } from '../core.js';
import type { Person } from '../people.js';

export const MAX_REPORT_DAYS = 7;
const SETTING = 'report_mode_until';

/** When report mode ends, while it is on. */
export async function reportModeUntil({ store, clock }: Core): Promise<number | undefined> {
  const until = Number(await storedSetting(store.db, SETTING));
  return until > clock() ? until : undefined;
}

/** Zero days turns it off. */
export async function setReportMode(core: Core, admin: Person, days: number): Promise<void> {
  if (admin.role !== 'admin') throw new Fault('Only an admin can change report mode.');
  if (!(days >= 0 && days <= MAX_REPORT_DAYS)) throw new Fault(`Report mode lasts at most ${MAX_REPORT_DAYS} days.`);
  const value = String(core.clock() + days * DAY);
  await core.store.transaction(async (tx) => {
    await storeSetting(tx, SETTING, value);
    const reason = days > 0 ? `An admin turned it on for ${days} days.` : 'An admin turned it off.';
    await core.audit.record(tx, {
      personId: admin.id,
      subject: 'report mode',
      verdict: days > 0 ? 'on' : 'off',
      reason,
      scopes: ['workspace'],
    });
  });
}
