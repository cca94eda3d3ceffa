import type { Connector } from '../../../bot/connector.js';
import type { Core } from '../../../bot/core.js';
import { Ticker } from '../../../bot/ticker.js';
import { HOUR } from '../../../store/clock.js';
import { sweepFolders } from '../disk.js';

/** Each machine has its own work folders, and has them still when the shell is turned off. So every server does this. */
export function folderSweeper({ clock, log }: Core, root: string): Connector {
  const ticker = new Ticker(
    HOUR,
    () => sweepFolders(root, clock()),
    (error) => log.error({ err: error }, 'Old work folders could not be deleted'),
  );
  return { listen: async () => ticker.start(), close: () => ticker.stop() };
}
