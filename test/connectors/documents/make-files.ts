import { constants, deflateRawSync } from 'node:zlib';
import JSZip from 'jszip';

export function pdfLine(text: string): string {
  return `BT /F1 12 Tf 72 720 Td (${text}) Tj ET`;
}

function stream(content: string, entries = ''): string {
  return `<< /Length ${content.length} ${entries}>>\nstream\n${content}\nendstream`;
}

type PdfOptions = { readonly trailer?: string; readonly filter?: string; readonly forms?: readonly string[] };

/** Each page is a content stream. A form is drawn with `/X0 Do`, `/X1 Do` and so on. */
export function makePdf(pages: readonly string[], { trailer = '', filter = '', forms = [] }: PdfOptions = {}): Buffer {
  const firstPage = 4 + forms.length;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, i) => `${firstPage + 2 * i} 0 R`).join(' ')}] >>`,
    `<< /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> >>
/XObject << ${forms.map((_, i) => `/X${i} ${4 + i} 0 R`).join(' ')} >> >>`,
    ...forms.map((form) => stream(form, '/Subtype /Form /BBox [0 0 612 792] ')),
    ...pages.flatMap((page, i) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources 3 0 R /Contents ${firstPage + 2 * i + 1} 0 R >>`,
      stream(page, filter),
    ]),
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer}>>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + end, 'latin1');
}

/** Forms that each draw the next one ten times: ten to the power of `depth` steps from a few kilobytes. */
export function makeNestedPdf(depth: number): Buffer {
  const forms = Array.from({ length: depth }, (_, i) => `/X${i + 1} Do `.repeat(10));
  return makePdf(['/X0 Do'], { forms: [...forms, pdfLine('Again')] });
}

/** Flushed deflate blocks can be repeated, so the test never holds the unpacked size itself. */
export function makeSwellingPdf(megabytes: number): Buffer {
  const block = deflateRawSync(Buffer.alloc(1024 * 1024, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  const packed = `\x78\x9c${block.toString('latin1').repeat(megabytes)}${deflateRawSync(pdfLine('End')).toString('latin1')}`;
  return makePdf([packed], { filter: '/Filter /FlateDecode ' });
}

export function paragraph(text: string): string {
  return `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
}

export function cell(content: string, properties = ''): string {
  return `<w:tc><w:tcPr>${properties}</w:tcPr>${content}</w:tc>`;
}

export function table(...rows: readonly string[][]): string {
  return `<w:tbl>${rows.map((cells) => `<w:tr>${cells.join('')}</w:tr>`).join('')}</w:tbl>`;
}

const SCHEMAS = 'http://schemas.openxmlformats.org';
const WORD = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"`;

export function makeDocx(body: string, footnotes?: string): Promise<Buffer> {
  const zip = new JSZip();
  zip.file(
    '[Content_Types].xml',
    `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
  );
  zip.file(
    '_rels/.rels',
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="${SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`,
  );
  zip.file('word/document.xml', `<w:document ${WORD}><w:body>${body}</w:body></w:document>`);
  if (footnotes) zip.file('word/footnotes.xml', `<w:footnotes ${WORD}>${footnotes}</w:footnotes>`);
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}
