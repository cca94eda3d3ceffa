import type { Effects } from './kinds.js';
import { options } from './options.js';
import { baseName } from './paths.js';
import { FETCHED, ITEM, isOutput } from './text.js';

const CURL_BODY = 'd data data-raw data-binary data-ascii data-urlencode json F form form-string T upload-file';
const CURL_HEAD = 'H header A user-agent e referer b cookie u user url-query oauth2-bearer';
const CURL_REST = 'o output output-dir url X request m max-time w write-out x proxy K config c D E C r retry cacert';
const WGET_BODY = 'post-data post-file body-data body-file';
const WGET_HEAD = 'header U user-agent referer user password';

/** A whole address from a list is a plain download. One that is built around other data carries that data out. */
const carries = (text: string): boolean => isOutput(text) || (text !== ITEM && text.includes(ITEM));
const savedAs = (url: string): string => baseName(url.split(/[?#]/)[0] ?? '');

export function curl(args: readonly string[]): Effects {
  const given = options(args, `${CURL_BODY} ${CURL_HEAD} ${CURL_REST}`);
  const urls = [...given.operands, ...given.values('url')];
  const head = given.values(CURL_HEAD);
  const [folder] = given.values('output-dir');
  const saved = [...given.values('o output'), ...(given.has('O remote-name remote-name-all') ? urls.map(savedAs) : [])];
  // Only these read a file after "@". In a user's name or agent it is part of a mail address.
  const sent = given
    .values(`${CURL_BODY} H header url-query`)
    .flatMap((value) => /^(?:[\w-]*=?@|\w+=<)([^;]+)/.exec(value)?.[1] ?? []);
  return {
    breaks: (given.has(CURL_BODY) || sent.length > 0 || [...urls, ...head].some(carries)) && 'upload',
    reads: [...sent, ...given.values('T upload-file K config'), ...urls.filter((url) => /^file:/i.test(url))],
    writes: saved.map((file) => (folder ? `${folder}/${file}` : file)),
    prints: FETCHED,
  };
}

export function wget(args: readonly string[]): Effects {
  const given = options(args, `${WGET_BODY} ${WGET_HEAD} O output-document P directory-prefix i input-file o t T e`);
  const named = given.values('O output-document');
  const [folder = '.'] = given.values('P directory-prefix');
  return {
    breaks: (given.has(WGET_BODY) || [...given.operands, ...given.values(WGET_HEAD)].some(carries)) && 'upload',
    reads: given.values('post-file body-file i input-file'),
    writes: named.length > 0 ? named : given.operands.map((url) => `${folder}/${savedAs(url)}`),
    prints: FETCHED,
  };
}
