import { expect, test } from 'vitest';
import {
  domainOf,
  findLinks,
  hostOf,
  isCommonHost,
  pageAt,
  statedUrls,
  webUrl,
} from '../../../src/guard/find-links.js';

// Model-labelled. What a client could link stands between « and ».
test.each([
  '«www.intranet» but not awww.intranet',
  '«10.20.30.40», «v1.2.3.4» and «a.10.2.3.4», but not 1234.2.3.4, 1.2.3.4567 or 1.2.3',
  '«a.example» and «b.onion», but not a.examples or a.contest',
  '«shop.io-x», «shop.io._» and «shop.io2», but not shop.io.pdf or shop.qqq',
  '«shop.io.pdf-x», «shop.io.x-pdf» and «shop.ioé», but not shop.2io or shop.éio',
  '«shop.xn--p1ai» and «shop.рф2», but not shop.2рф',
  '«shop.com.pdf», but not shop.comic.pdf',
  'notes.pdf/«evil.com»',
  '«evil.com:8080/a?b#c» next',
  '(see «https://a.com/b_(c)»), or («https://a.com/b»).',
  '«https://a.com/(b)(c)»)).',
  '“«https://a.com/b»”…',
  '«//a.b/c» and «//localhost/a», but not a // b or a//b',
  '«mailto:a@b» and «tel:123», but not tel: 123 or note:123',
  'dana@acme.com, but not dana@«acme.com/a»',
])('%s', (marked) => {
  const text = marked.replace(/[«»]/g, '');
  expect(findLinks(text).map(({ start, end }) => text.slice(start, end))).toEqual(marked.match(/(?<=«)[^»]+/g));
});

test.each([
  ['HTTPS://A.com/b', { urls: ['https://a.com/b'], host: 'a.com', bare: false }],
  ['a.com', { urls: ['https://a.com/', 'http://a.com/'], host: 'a.com', bare: true }],
  ['a.com/b', { urls: ['https://a.com/b', 'http://a.com/b'], host: 'a.com', bare: false }],
  ['a.com:99999', { urls: [], host: 'a.com', bare: false }],
  ['WWW.a.io', { bare: false }],
  ['awww.a.io', { bare: true }],
  ['ftp://a.com/b', { urls: [], host: 'a.com' }],
  ['//a.com/b', { urls: [], host: 'a.com' }],
  ['://a.com/b', { urls: [], host: 'a.com' }],
  ['mailto:a@b.com', { urls: [], host: '' }],
])('%s stands for %j', (text, link) => expect(findLinks(text)).toMatchObject([link]));

test('a bare name is stated on purpose only if it reads as a site', () => {
  expect(statedUrls('deploy.sh, a.org and https://b.sh')).toEqual(['https://a.org/', 'http://a.org/', 'https://b.sh/']);
  expect(['www.a.sh', 'a.net', 'awww.sh', 'a.network'].filter(isCommonHost)).toEqual(['www.a.sh', 'a.net']);
});

test('a web address is http or https, and its page has no fragment', () => {
  expect(['HTTP://A.com', 'blob:https://a.com', 'https://['].map(webUrl)).toEqual([
    'http://a.com/',
    undefined,
    undefined,
  ]);
  expect(['https://a.com/b#part', 'b#part'].map(pageAt)).toEqual(['https://a.com/b', undefined]);
  expect(['https://a.com:8/b', 'a.com'].map(hostOf)).toEqual(['a.com', '']);
});

test.each([
  ['a.b.acme.co.uk', 'acme.co.uk'],
  ['10.0.0.1', '10.0.0.1'],
  ['localhost', 'localhost'],
  ['secret.-a-.b-', '-a-.b-'],
])('the domain of %s is %s', (host, domain) => expect(domainOf(host)).toBe(domain));
