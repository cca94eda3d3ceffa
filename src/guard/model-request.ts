import { Fault } from './fault.js';

const MAX_DEPTH = 64;
/** The kinds of tool that the caller runs itself. Any other is run by the provider, which can reach the web. */
const OWN_TOOLS = new Set([undefined, 'custom', 'function', 'namespace']);
/** Each has the provider fetch, call or keep something, or take settings that Sayso cannot see. */
const FIELDS = new Set([
  'mcp_servers',
  'container',
  'web_search_options',
  'file_url',
  'server_url',
  'prompt',
  'conversation',
  'background',
]);
const KINDS = /^(?:url$|web_(?:search|fetch)|mcp(?:_toolset)?$|code_(?:execution|interpreter)|bash_code_execution)/;
/** These are data: a tool's schema, and the arguments of a call to it. */
const OPAQUE = new Set(['input_schema', 'parameters', 'format', 'schema']);

/**
 * A coding program's request to its model, without the tools that the provider would run. Throws for one that would have the
 * provider reach the web in another way.
 */
export function withoutBrowsing(request: unknown): unknown {
  const refuse = (): never => {
    throw new Fault('Sayso passes on no request that has the provider reach the web.');
  };
  if (/search/i.test(String(Reflect.get(Object(request), 'model')))) refuse();
  const copy = (value: unknown, depth: number): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) refuse();
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    const kind = String(Reflect.get(value, 'type'));
    if (KINDS.test(kind)) refuse();
    const field = ([key, inner]: [string, unknown]): [string, unknown] => {
      if (OPAQUE.has(key) || (key === 'input' && kind === 'tool_use')) return [key, inner];
      if ((FIELDS.has(key) && inner) || (key === 'image_url' && !String(inner).startsWith('data:'))) refuse();
      return [key, copy(key === 'tools' && Array.isArray(inner) ? inner.filter(isOwnTool) : inner, depth + 1)];
    };
    return Object.fromEntries(Object.entries(value).map(field));
  };
  return copy(request, 0);
}

function isOwnTool(tool: unknown): boolean {
  const { type, execution } = Object(tool);
  return OWN_TOOLS.has(type) || (type === 'tool_search' && execution === 'client');
}
