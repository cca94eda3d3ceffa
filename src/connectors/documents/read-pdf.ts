import { getDocumentProxy } from 'unpdf';
import { type DocumentText, extracted, skipped } from './document-text.js';
import { MAX_CHARACTERS } from './limits.js';

export async function readPdf(bytes: Uint8Array): Promise<DocumentText> {
  try {
    return await readPages(bytes);
  } catch (error) {
    const locked = error instanceof Error && error.name === 'PasswordException';
    return skipped(locked ? 'it is protected by a password' : 'it is damaged or is not a PDF');
  }
}

/** Page by page, so that a long document stops at the character limit and not at the time limit. */
async function readPages(bytes: Uint8Array): Promise<DocumentText> {
  const pdf = await getDocumentProxy(bytes);
  let text = '';
  let blankPages = 0;
  for (let number = 1; number <= pdf.numPages && text.length <= MAX_CHARACTERS; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    const page = items
      .map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''))
      .join('')
      .trim();
    if (page === '') blankPages++;
    else text += text === '' ? page : `\n\n${page}`;
  }
  if (text === '') return skipped('it is a scan with no text');
  return extracted(text, blankPages > 0 ? 'some pages are scans or blank and gave no text' : undefined);
}
