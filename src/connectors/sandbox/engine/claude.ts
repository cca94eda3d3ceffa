import { z } from 'zod';
import { RELAY_URL } from '../sandbox.js';
import type { CodingProgram, Provider } from './program.js';
import { linesOf } from './program.js';

const count = z.number().default(0);
const Result = z.object({
  type: z.literal('result'),
  is_error: z.literal(false),
  result: z.string(),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
  }),
});

/** A subscription's token, from `claude setup-token`. */
const isSubscription = (key = ''): boolean => key.startsWith('sk-ant-oat');

export const CLAUDE: CodingProgram = {
  endpoints: ['/messages', '/messages/count_tokens'],
  async provider({ url = 'https://api.anthropic.com/v1', key = '' }) {
    const headers: Provider['headers'] = isSubscription(key)
      ? { authorization: `Bearer ${key}` }
      : { 'x-api-key': key };
    return { url, headers, secret: key };
  },
  start({ token, instructions, model, hasTools }, { key }) {
    const sayso = { type: 'http', url: `${RELAY_URL}/mcp`, headers: { Authorization: `Bearer ${token}` } };
    return {
      script: `printf %s "$SERVERS" >/tmp/mcp.json && exec "$0" --print --output-format json --tools '' --system-prompt "$INSTRUCTIONS" \
        --strict-mcp-config --mcp-config /tmp/mcp.json --allowedTools mcp__sayso --setting-sources '' --disable-slash-commands --no-session-persistence`,
      env: {
        SERVERS: JSON.stringify({ mcpServers: hasTools ? { sayso } : {} }),
        INSTRUCTIONS: instructions,
        ANTHROPIC_BASE_URL: RELAY_URL,
        [isSubscription(key) ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: token,
        ...(model && { ANTHROPIC_MODEL: model }),
        // Otherwise `@/some/path` in anybody's text has it read that file.
        CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_MAX_RETRIES: '2',
        ENABLE_TOOL_SEARCH: 'false',
        MAX_MCP_OUTPUT_TOKENS: '200000',
        MCP_TOOL_TIMEOUT: '3600000',
      },
    };
  },
  answerIn(stdout) {
    const last = linesOf(stdout, Result).at(-1);
    return last && { text: last.result, tokens: Object.values(last.usage).reduce((sum, tokens) => sum + tokens, 0) };
  },
};
