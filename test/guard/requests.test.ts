import { describe, expect, test } from 'vitest';
import { isSecure } from '../../src/guard/loopback.js';
import { withoutBrowsing } from '../../src/guard/model-request.js';

// These addresses are only parsed.
test.each([
  ['https://example.com', 'http://example.com'],
  ['http://localhost:8', 'ftp://localhost'],
  ['http://localhost', 'http://localhost.example.com'],
  ['http://127.10.20.30', 'http://128.0.0.1'],
  ['http://[::1]', 'http://notlocalhost'],
])('a credential may travel to %s, and not to %s', (url, twin) => {
  expect([isSecure(url), isSecure(twin)]).toEqual([true, false]);
});

describe("a coding program's request", () => {
  const REFUSAL = { name: 'Fault', message: 'Sayso passes on no request that has the provider reach the web.' };
  const outcome = (request) => {
    try {
      return withoutBrowsing(request);
    } catch ({ name, message }) {
      return { name, message };
    }
  };
  const part = (content) => ({ messages: [{ content: [content] }] });
  const nested = (depth, wrap) => (depth === 0 ? {} : wrap(nested(depth - 1, wrap)));
  const FIELDS = 'mcp_servers container web_search_options file_url server_url prompt conversation background';
  const KINDS = 'url web_search_call web_fetch mcp mcp_toolset code_execution code_interpreter bash_code_execution';

  test.each([
    [{ model: 'small-Search-preview' }, { model: 'small', stop: null }],
    ...FIELDS.split(' ').map((field) => [{ [field]: 'a' }, { [field]: null }]),
    ...KINDS.split(' ').map((type) => [part({ type }), part({ type: `my_${type}` })]),
    [part({ type: 'url' }), part({ type: 'url_citation' })],
    [part({ type: 'mcp' }), part({ type: 'mcp_note' })],
    [part({ image_url: 'https://example.com/data:' }), part({ image_url: 'data:image/png;base64,AA' })],
    ...['input_schema', 'parameters', 'format', 'schema'].map((key) => [
      { a: { prompt: 1 } },
      { [key]: { prompt: 1 } },
    ]),
    [part({ type: 'message', input: { prompt: 1 } }), part({ type: 'tool_use', input: { prompt: 1 } })],
    [part({ type: 'tool_use', prompt: 1 }), part({ type: 'tool_use', tools: 'none' })],
  ])('%j is refused, and %j passes as it is', (request, twin) => {
    expect([outcome(request), outcome(twin)]).toEqual([REFUSAL, twin]);
  });

  test.each([
    ['lists', (inner) => [inner]],
    ['objects', (inner) => ({ inner })],
  ])('may not be nested without end in %s', (_, wrap) => {
    expect([outcome(nested(65, wrap)), outcome(nested(64, wrap))]).toEqual([REFUSAL, nested(64, wrap)]);
  });

  test('keeps only the tools that the program runs itself', () => {
    const own = [
      { name: 'a' },
      ...['custom', 'function', 'namespace'].map((type) => ({ type })),
      { type: 'tool_search', execution: 'client' },
    ];
    const others = [{ type: 'web_search', execution: 'client' }, { type: 'tool_search' }, { type: 'new_kind' }];
    expect(outcome({ tools: [...others, ...own] })).toEqual({ tools: own });
  });
});
