import { once } from 'node:events';
import { serveWeb } from '../web/server.js';
import type { Settings } from './settings.js';
import { SERVER, wire } from './wire.js';

/** Runs until it is told to stop. */
export async function start(settings: Settings): Promise<void> {
  let ready = false;
  // The port comes first: a second Sayso must fail before it takes events or work from the first.
  const web = await serveWeb(settings.host, settings.port, () => ready);
  const sayso = await wire(settings, { worker: SERVER });
  try {
    await sayso.bot.serve();
    ready = true;
    const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    const host = settings.host.includes(':') ? `[${settings.host}]` : settings.host;
    const { model, slack, database } = settings;
    const lines = [
      `Sayso is running at http://${host}:${web.port}`,
      `  Model  ${model ? `${model.provider}:${model.name}` : 'none, so it answers from memory alone. Set SAYSO_MODEL to add one.'}`,
      `  Slack  ${slack ? 'connected' : 'not connected. Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN; `sayso slack manifest` gives the app.'}`,
      `  Data   ${'file' in database ? database.file : 'Postgres'}`,
    ];
    console.log(lines.join('\n'));
    await stopped;
  } finally {
    await sayso.close();
    await web.close();
  }
}
