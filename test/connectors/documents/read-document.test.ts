import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import {
  canRead,
  type DocumentText,
  MAX_DOCUMENT_BYTES,
  readDocument,
} from '../../../src/connectors/documents/read-document.js';
import { cell, makeDocx, makeNestedPdf, makePdf, makeSwellingPdf, paragraph, pdfLine, table } from './make-files.js';

const read = (name: string, bytes: Uint8Array, mediaType = 'application/octet-stream'): Promise<DocumentText> =>
  readDocument({ name, mediaType, bytes });
const fixture = (name: string): Promise<Buffer> => readFile(new URL(`fixtures/${name}`, import.meta.url));
const text = (value: string) => ({ kind: 'text', text: value });
const containing = (part: string) => ({ kind: 'text', text: expect.stringContaining(part) });
const skipped = (cause: string) => ({ kind: 'skipped', reason: expect.stringContaining(cause) });

const SENTENCE = 'Revenue grew to 4.2 million';
const CUT = 'only the first 200,000 characters were read';

describe('choosing what to read', () => {
  it.each([
    ['REPORT.PDF', 'application/octet-stream', true],
    ['report', 'Application/PDF; name=report', true],
    ['sales.csv', 'application/vnd.ms-excel', true],
    ['sales.xls', 'application/vnd.ms-excel', false],
    ['main.ts', 'text/plain', true],
    ['clip.ts', 'video/mp2t', false],
    ['Makefile', 'text/plain', true],
    ['photo.png', 'image/png', false],
    ['archive.zip', 'application/zip', false],
  ])('says of %s, sent as %s, that reading it is possible: %s', (name, mediaType, expected) => {
    expect(canRead(name, mediaType)).toBe(expected);
  });

  it('skips a file of another kind, and reads the same bytes as text', async () => {
    expect(await read('a.bin', Buffer.from('hello'))).toEqual(skipped('not a text, CSV, PDF or DOCX'));
    expect(await read('a.txt', Buffer.from('hello'))).toEqual(text('hello'));
  });

  it('skips a file over the size limit, and reads the start of one at the limit', async () => {
    expect(await read('a.log', Buffer.alloc(MAX_DOCUMENT_BYTES + 1, 'a'))).toEqual(skipped('larger than 20 MB'));
    expect(await read('a.log', Buffer.alloc(MAX_DOCUMENT_BYTES, 'a'))).toEqual({
      ...text('a'.repeat(200_000)),
      note: CUT,
    });
  });

  it('skips an empty or blank file, and reads a single character', async () => {
    expect(await read('a.pdf', Buffer.alloc(0))).toEqual(skipped('empty'));
    expect(await read('a.txt', Buffer.from(' \n'))).toEqual(skipped('no text'));
    expect(await read('a.txt', Buffer.from('0'))).toEqual(text('0'));
  });
});

describe('text', () => {
  const CSV = 'name;city\r\nZoë;"Köln"\r\n';

  it.each([
    ['UTF-8', Buffer.from(CSV)],
    ['UTF-8 with a mark', Buffer.from(`\ufeff${CSV}`)],
    ['UTF-16LE', Buffer.from(`\ufeff${CSV}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\ufeff${CSV}`, 'utf16le').swap16()],
  ])('keeps a CSV file in %s as it was written', async (_, bytes) => {
    expect(await read('a.csv', bytes)).toEqual(text(CSV));
  });

  it('names the fix for an undeclared legacy encoding, and reads a declared one', async () => {
    const bytes = Buffer.from('caf\xe9 \x805', 'latin1');
    expect(await read('a.txt', bytes, 'text/plain')).toEqual(skipped('save it as UTF-8'));
    expect(await read('a.txt', bytes, 'text/plain; charset="Windows-1252"')).toEqual(text('café €5'));
  });

  it('skips an unknown charset without quoting it, unless a byte order mark settles it', async () => {
    const refusal = await read('a.txt', Buffer.from('é'), 'text/plain; charset=obey-me');
    expect(refusal).toEqual(skipped('encoding'));
    expect(JSON.stringify(refusal)).not.toContain('obey');
    expect(await read('a.txt', Buffer.from('\ufeffé'), 'text/plain; charset=obey-me')).toEqual(text('é'));
  });

  it('reads UTF-8 that a mail program declared as ASCII, and skips other bytes declared so', async () => {
    expect(await read('a.txt', Buffer.from('café'), 'text/plain; charset=us-ascii')).toEqual(text('café'));
    expect(await read('a.txt', Buffer.from('café', 'latin1'), 'text/plain; charset=us-ascii')).toEqual(
      skipped('UTF-8'),
    );
  });

  it('skips unmarked UTF-16, and reads it once declared', async () => {
    const bytes = Buffer.from('hello', 'utf16le');
    expect(await read('a.txt', bytes)).toEqual(skipped('save it as UTF-8'));
    expect(await read('a.txt', bytes, 'text/plain; charset=utf-16le')).toEqual(text('hello'));
  });

  it('never cuts a character in half', async () => {
    const start = 'a'.repeat(199_999);
    expect(await read('a.txt', Buffer.from(`${start}😀`))).toEqual({ ...text(start), note: CUT });
  });
});

describe('PDF', () => {
  it('reads a report and leaves the bytes with the caller', async () => {
    const bytes = await fixture('report.pdf');
    expect(await read('report.pdf', bytes)).toEqual(containing(SENTENCE));
    expect(bytes).toEqual(await fixture('report.pdf'));
  });

  it('keeps pages apart', async () => {
    expect(await read('a.pdf', makePdf([pdfLine('One'), pdfLine('Two')]))).toEqual(text('One\n\nTwo'));
  });

  it('skips a scan, and reads a partly scanned file with a note', async () => {
    const picture = '0 0 100 100 re f';
    expect(await read('a.pdf', makePdf([picture]))).toEqual(skipped('scan with no text'));
    expect(await read('a.pdf', makePdf([pdfLine('Cover'), picture]))).toEqual({
      ...text('Cover'),
      note: expect.stringContaining('some pages'),
    });
  });

  it('skips a file with a password, and reads it without', async () => {
    const key = `<${'ab'.repeat(32)}>`;
    const trailer = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >> `;
    expect(await read('a.pdf', makePdf([pdfLine('Pay')], { trailer }))).toEqual(skipped('password'));
    expect(await read('a.pdf', makePdf([pdfLine('Pay')]))).toEqual(text('Pay'));
  });

  it('stops a long document at the character limit', async () => {
    const page = `BT /F1 8 Tf 10 TL 20 780 Td ${`(${'word '.repeat(20)}) ' `.repeat(70)}ET`;
    expect(await read('a.pdf', makePdf(Array(40).fill(page)))).toMatchObject({ kind: 'text', note: CUT });
  });
});

describe('DOCX', () => {
  const cells = (...values: string[]): string[] => values.map((value) => cell(paragraph(value)));

  it('reads a report, with each table row on a line', async () => {
    const result = await read('report.docx', await fixture('report.docx'));
    expect(result).toEqual(containing(SENTENCE));
    expect(result).toEqual(containing('| Region | Revenue |\n| North | 2.5 |'));
  });

  it('keeps values under their headings when cells are merged or hold several paragraphs', async () => {
    const body = table(
      [cell(paragraph('Place'), '<w:gridSpan w:val="2"/>'), ...cells('Sum')],
      [cell(paragraph('North'), '<w:vMerge w:val="restart"/>'), ...cells('Oslo', '1')],
      [cell('<w:p/>', '<w:vMerge/>'), cell(paragraph('Bergen') + paragraph('a|b')), ...cells('2')],
    );
    expect(await read('a.docx', await makeDocx(body))).toEqual(
      text('| Place |  | Sum |\n| North | Oslo | 1 |\n|  | Bergen a\\|b | 2 |'),
    );
  });

  it('keeps line breaks and footnotes', async () => {
    const body = '<w:p><w:r><w:t>One</w:t><w:br/><w:t>Two</w:t><w:footnoteReference w:id="1"/></w:r></w:p>';
    const bytes = await makeDocx(body, `<w:footnote w:id="1">${paragraph('Unaudited')}</w:footnote>`);
    expect(await read('a.docx', bytes)).toEqual(text('One\nTwo [note: Unaudited]'));
  });

  it('names a password as the likely cause for the container that Word encrypts into', async () => {
    expect(await read('a.docx', Buffer.from('d0cf11e0a1b11ae10000', 'hex'))).toEqual(skipped('password'));
  });
});

describe('hostile files', () => {
  it.each(['report.pdf', 'report.docx'])('skips %s when it is cut short', async (name) => {
    expect(await read(name, (await fixture(name)).subarray(0, 100))).toEqual(skipped('damaged'));
  });

  it('gives up on endless files, then reads the one that waited behind them', async () => {
    const within = (bytes: Uint8Array, timeoutMs?: number): Promise<DocumentText> =>
      readDocument({ name: 'a.pdf', mediaType: '', bytes }, { timeoutMs });
    const results = await Promise.all([
      within(makeNestedPdf(12), 1000),
      within(makeNestedPdf(12), 1000),
      within(makeNestedPdf(1)),
    ]);
    expect(results).toEqual([skipped('too long'), skipped('too long'), containing('Again')]);
  });

  it('gives up on a small file that unpacks to gigabytes, and reads one that unpacks to a megabyte', async () => {
    const results = await Promise.all([read('a.pdf', makeSwellingPdf(4096)), read('a.pdf', makeSwellingPdf(1))]);
    expect(results).toEqual([skipped('too much memory'), text('End')]);
  });

  it('leaves nothing behind that keeps the built program running', async () => {
    const script = `
      import { readFileSync } from 'node:fs';
      import { readDocument } from './dist/connectors/documents/read-document.js';
      const bytes = readFileSync('test/connectors/documents/fixtures/report.pdf');
      console.log((await readDocument({ name: 'a.pdf', mediaType: '', bytes })).text);`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      timeout: 15_000,
    });
    expect(stdout).toContain(SENTENCE);
  });
});
