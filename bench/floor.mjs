// The floor: a bare Bolt bot that passes each mention to the model through the AI SDK, and posts what comes back.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { App } from '@slack/bolt';
import { generateText } from 'ai';

const { SLACK_BOT_TOKEN, SLACK_APP_TOKEN, SLACK_API_URL, SAYSO_MODEL_URL } = process.env;
const model = createOpenAICompatible({ name: 'floor', baseURL: SAYSO_MODEL_URL })('instant');
const app = new App({
  token: SLACK_BOT_TOKEN,
  appToken: SLACK_APP_TOKEN,
  socketMode: true,
  logLevel: 'error',
  clientOptions: { slackApiUrl: SLACK_API_URL },
});
app.event('app_mention', async ({ event, say }) => {
  const { text } = await generateText({ model, prompt: event.text });
  await say({ text, thread_ts: event.ts });
});
await app.start();
console.log('running');
