import type { Bot } from '../bot/bot.js';
import type { Connector } from '../bot/connector.js';
import { DELIVERED_TASK, settleDelivery } from './delivered.js';
import { jobPhrases } from './phrases.js';
import { RUN_TASK, runJob } from './running.js';
import { Scheduler, sweepJobs } from './scheduler.js';
import { jobTools } from './tools.js';

/** Jobs, as a part of the bot. Only the leading process runs them, since it knows how far each source has been read. */
export function jobsConnector(bot: Bot): Connector {
  const { core } = bot;
  const scheduler = new Scheduler(core);
  const stop = new AbortController();
  const wake = (): void => scheduler.wake();
  return {
    tools: jobTools(bot, wake),
    phrases: jobPhrases(bot, wake),
    leadTasks: {
      [RUN_TASK]: (id) => runJob(bot, id, stop.signal),
      [DELIVERED_TASK]: (id) => settleDelivery(core, id),
    },
    sweep: () => sweepJobs(core),
    lead: async () => scheduler.start(),
    close() {
      stop.abort();
      return scheduler.stop();
    },
  };
}
