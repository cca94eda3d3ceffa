import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { Fault } from '../../../guard/fault.js';
import { jsonIn } from '../../../guard/json.js';
import { RELAY_URL } from '../sandbox.js';
import type { CodingProgram, Provider } from './program.js';
import { linesOf } from './program.js';

/** Its own ways to act, and what needs more of the provider than its model. */
const OFF =
  'shell_tool unified_exec view_image image_generation apps plugins hooks goals sleep_tool tool_suggest unbounded_connection_retries enable_request_compression tool_search_always_defer_mcp_tools'.split(
    ' ',
  );

const Login = z.object({ tokens: z.object({ access_token: z.string(), account_id: z.string() }) });
const Said = z.object({
  type: z.literal('item.completed'),
  item: z.object({ type: z.literal('agent_message'), text: z.string() }),
});
const Done = z.object({
  type: z.literal('turn.completed'),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }),
});

export const CODEX: CodingProgram = {
  endpoints: ['/responses'],
  async provider({ url, key, codexLogin = '' }): Promise<Provider> {
    if (key)
      return { url: url ?? 'https://api.openai.com/v1', headers: { authorization: `Bearer ${key}` }, secret: key };
    // Read each time, since Codex renews it whenever somebody uses it on this machine.
    const login = Login.safeParse(jsonIn(await readFile(codexLogin, 'utf8').catch(() => ''))).data;
    if (!login)
      throw new Fault(
        'Codex is not signed in, so ask an admin to run `codex login` as the user that runs Sayso, or to set `SAYSO_MODEL_KEY`.',
      );
    const { access_token: secret, account_id } = login.tokens;
    return {
      url: url ?? 'https://chatgpt.com/backend-api/codex',
      headers: { authorization: `Bearer ${secret}`, 'chatgpt-account-id': account_id },
      secret,
    };
  },
  start({ token, instructions, model, hasTools }) {
    const tools = `[mcp_servers.sayso]
      url = "${RELAY_URL}/mcp"
      bearer_token_env_var = "RUN_TOKEN"
      required = true
      tool_timeout_sec = 3600
      default_tools_approval_mode = "approve"`;
    const config = `${model ? `model = ${JSON.stringify(model)}` : ''}
      model_provider = "sayso"
      model_instructions_file = "/tmp/instructions.md"
      approval_policy = "never"
      sandbox_mode = "read-only"
      web_search = "disabled"
      agents.enabled = false
      analytics.enabled = false
      ${OFF.map((feature) => `features.${feature} = false`).join('\n')}
      [model_providers.sayso]
      name = "Sayso"
      base_url = "${RELAY_URL}/v1"
      env_key = "RUN_TOKEN"
      request_max_retries = 2
      stream_max_retries = 1
      ${hasTools ? tools : ''}`;
    return {
      script: `mkdir .codex && printf %s "$CONFIG" >.codex/config.toml && printf %s "$INSTRUCTIONS" >/tmp/instructions.md &&
        cd /tmp && exec "$0" exec --json --skip-git-repo-check --ephemeral -`,
      env: { CONFIG: config, INSTRUCTIONS: instructions, RUN_TOKEN: token },
    };
  },
  answerIn(stdout) {
    const [said, done] = [linesOf(stdout, Said).at(-1), linesOf(stdout, Done).at(-1)];
    return done && { text: said?.item.text ?? '', tokens: done.usage.input_tokens + done.usage.output_tokens };
  },
};
