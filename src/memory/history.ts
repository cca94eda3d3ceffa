import type { Db } from '../store/schema.js';

export type Change = { readonly at: number; readonly change: string; readonly by: string | null };

export const SEEN_AGAIN = 'seen again';

/** `undo` is what a promotion changed. */
export async function noteChange(
  tx: Db,
  memory_id: string,
  at: number,
  person_id: string,
  change: string,
  undo?: string,
): Promise<void> {
  await tx.insertInto('memory_history').values({ memory_id, at, person_id, change, undo }).execute();
}

/** Oldest first. The caller checks that the person may read the memory. */
export function historyOf(db: Db, id: string): Promise<Change[]> {
  return db
    .selectFrom('memory_history')
    .leftJoin('people', 'people.id', 'memory_history.person_id')
    .select(['at', 'change', 'people.name as by'])
    .where('memory_id', '=', id)
    .orderBy('seq')
    .execute();
}
