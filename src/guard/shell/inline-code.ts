import type { Effects } from './kinds.js';
import { FETCHED, oneOf } from './text.js';

/** Each interpreter, with its flags that take code and its other flags that take a value. */
export const INTERPRETERS: readonly (readonly [RegExp, string, string])[] = [
  [oneOf(String.raw`python[\d.]* pypy3?`), 'c', 'W X'],
  [oneOf('node nodejs bun tsx'), 'e eval print', 'r require import input-type'],
  [oneOf('perl ruby Rscript lua'), 'e E', 'M I r'],
  [oneOf('php'), 'r', 'd'],
];

const NETWORK =
  /\b(import|from)\s[\w, ]{0,80}\brequests\b|['"]requests['"]\)|\b(httpx|aiohttp|urllib\d?|urlopen|http\.client|axios|LWP|HTTP::Tiny|Net::HTTP|curl_init)\b|\bfetch\(|['"](node:)?https?['"]|\b(open|file_get_contents)\(['"]https?:/;
const SENDS =
  /\.(post|put|patch|post_form)\b|->(post|put)\b|\b(POST|PUT|PATCH)\b|CURLOPT_POST|\b(body\s*:|Request\([^\n]{0,200}\bdata\s*=)|\b(urlopen|Request)\([^,()\n]{1,200},\s*(?!timeout|headers|context)\w/;
const BUILT_URL =
  /https?:\/\/[^\s'"`]{0,200}(['"]\s*[+.]\s*|\$?\{)(open\(|os\.environ|process\.env|[\w.'"()]{0,30}readFile)/;
const CHANNEL =
  /\b(smtplib|ftplib|paramiko|TCPSocket|IO::Socket|Net::(SMTP|FTP)|fsockopen)\b|\bsocket\.(socket|create_connection)\(|['"](node:)?(net|dgram)['"]\)/;
const EVALUATES = /(?<![.\w])(exec|eval)\b/;
const OPENED =
  /\b(?:open|Path|expanduser|read\w{0,12}|(?:write|append)File\w{0,4}|file_get_contents)\(\s*['"]([^'"\n]{1,200})['"](,\s*['"][wa]|\)\.write_)?/g;

/** Other languages are not parsed: this finds only the usual ways to say each thing. */
export function effectsOfCode(code: string, input: string): Effects[] {
  const online = NETWORK.test(code);
  const files = [...code.matchAll(OPENED)].map(
    ([call, path = '', mode]): Effects =>
      mode || /^(write|append)/.test(call) ? { reads: [], writes: [path] } : { reads: [path] },
  );
  return [
    { reads: [], breaks: (CHANNEL.test(code) || (online && (SENDS.test(code) || BUILT_URL.test(code)))) && 'upload' },
    { reads: [], breaks: (online || input.includes(FETCHED)) && EVALUATES.test(code) && 'pipe-to-shell' },
    { reads: [], prints: online ? FETCHED : '' },
    ...files,
  ];
}
