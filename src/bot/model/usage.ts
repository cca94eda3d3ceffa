import { Fault } from '../../guard/fault.js';
import { type Clock, dayOf } from '../../store/clock.js';
import type { Db } from '../../store/schema.js';

/** Each person's tokens for the day. */
export class Usage {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
    private readonly dailyLimit: number,
  ) {}

  async check(personId: string): Promise<void> {
    if ((await spentToday(this.db, this.clock(), personId)) < this.dailyLimit) return;
    const limit = this.dailyLimit.toLocaleString('en');
    throw new Fault(
      `You have used your ${limit} tokens for today, so try again after midnight UTC, or ask an admin to raise \`SAYSO_DAILY_TOKENS\`.`,
    );
  }

  async add(personId: string, tokens: number): Promise<void> {
    await this.db
      .insertInto('usage')
      .values({ person_id: personId, day: dayOf(this.clock()), tokens })
      .onConflict((row) =>
        row.columns(['person_id', 'day']).doUpdateSet((set) => ({ tokens: set('usage.tokens', '+', tokens) })),
      )
      .execute();
  }
}

export async function spentToday(db: Db, now: number, payer: string): Promise<number> {
  const today = db.selectFrom('usage').select('tokens').where('person_id', '=', payer).where('day', '=', dayOf(now));
  return (await today.executeTakeFirst())?.tokens ?? 0;
}
