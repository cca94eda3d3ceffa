import { expect, test } from 'vitest';
import { isCredential, isLasting, isProgram, resolve } from '../../../src/guard/shell/paths.js';

test.each([
  ['a/./b//../c/', '/tmp/a/c'],
  ['../../..', '/'],
  ['~', '/work'],
  ['~dana-li/a', '/work/a'],
  ['a/~/b', '/tmp/a/~/b'],
  ['~a.txt', '/tmp/~a.txt'],
  ['/root', '/work'],
  ['/home/dana/a', '/work/a'],
  ['/rooted/a', '/rooted/a'],
  ['/srv/root/a', '/srv/root/a'],
  ['file:///a%20b/%2e%2E/c%4A', '/cJ'],
  ['file://[/%41', '/tmp/file:/[/A'],
  ['profile:/a', '/tmp/profile:/a'],
])('from /tmp, %s is %s', (path, resolved) => expect(resolve('/tmp', path)).toBe(resolved));

// Model-labelled.
test.each([
  ['a folder of programs', '/work/.cargo/bin/a', '/work/project/bin/a', isProgram],
  ['a folder of programs', '/usr/libexec', '/usr/libexec2', isProgram],
  ['read again later', '/etc/cron.d/a', '/work/etc/cron.d/a', isLasting],
  ['read again later', '/work/claude.md', '/work/claude.md.bak', isLasting],
  ['a credential', '/work/site.pem', '/work/cert.pem', isCredential],
])('%s: %s, and not %s', (_, path, twin, is) => expect([is(path), is(twin)]).toEqual([true, false]));

test.each([
  ['.*', '*'],
  ['.ss[gh]', '.ss[gh]x'],
  ['.e**v', '*netrc'],
  ['id_*', 'id*'],
  ['*d_*s*', '*.e?v'],
  ['i?_?s?', 'i?_????'],
  ['vault?key', 'vault.?.key2'],
  ['mcp.js*', 'mcp+.js*'],
  ['.*n*e*t*', '.*n*e*t*r*x'],
  ['*i*d*_*', 'notes*'],
])('the glob %s is aimed at a credential, and %s is not', (glob, twin) => {
  expect([isCredential(`/work/${glob}`), isCredential(`/work/${twin}`)]).toEqual([true, false]);
});
