import type { Address } from '../../../bot/door.js';
import type { Attachment } from '../../../guard/content.js';
import { Fault } from '../../../guard/fault.js';
import { canRead, type DocumentText, MAX_DOCUMENT_BYTES, readDocument } from '../../documents/read-document.js';
import type { Workspace } from '../workspace.js';
import { FileInfo, type SlackFile } from './message.js';

const TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 3;
const SLACK_HOST = /(?:^|\.)(?:slack|slack-gov)\.com$/;
const TOO_BIG = `it is over ${Math.round(MAX_DOCUMENT_BYTES / 2 ** 20)} MB`;
const NO_SCOPE =
  'Slack sent a sign-in page in its place, so an admin should give my app the files:read scope and reinstall it';

/** A file's text, or why there is none. It never throws: one bad file must not cost the answer. */
export async function readSlackFile(
  workspace: Workspace,
  listed: SlackFile,
): Promise<{ name: string; result: DocumentText }> {
  let file = listed;
  try {
    if (file.incomplete) file = (await workspace.api.call('files.info', { file: file.id }, FileInfo)).file;
    if (!canRead(file.name, file.mediaType)) throw new Fault('I read only text, CSV, PDF and Word files');
    if (file.size > MAX_DOCUMENT_BYTES) throw new Fault(TOO_BIG);
    return { name: file.name, result: await readDocument({ name: file.name, ...(await download(workspace, file)) }) };
  } catch (error) {
    if (!(error instanceof Fault)) workspace.core.log.warn({ err: error }, 'A file could not be downloaded from Slack');
    const reason = error instanceof Fault ? error.message.replace(/\.$/, '') : 'its download failed';
    return { name: file.name, result: { kind: 'skipped', reason } };
  }
}

/** What a door needs to fetch a file again. */
export function attachmentOf({ id, name }: SlackFile): Attachment[] {
  return id ? [{ name, at: { door: 'slack', file: id } }] : [];
}

export async function fetchSlackFile(workspace: Workspace, { file: id }: Address): Promise<Uint8Array> {
  const { file } = await workspace.api.call('files.info', { file: id }, FileInfo);
  if (file.size > MAX_DOCUMENT_BYTES) throw new Fault(TOO_BIG);
  return (await download(workspace, file)).bytes;
}

async function download({ api }: Workspace, file: SlackFile): Promise<{ bytes: Uint8Array; mediaType: string }> {
  const { botToken, apiUrl } = api.settings;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let url = file.url && URL.canParse(file.url) ? new URL(file.url) : undefined;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    // The request carries our token, and whoever wrote the message may have chosen the URL.
    const isSlack = url?.protocol === 'https:' && SLACK_HOST.test(url.hostname);
    if (!url || !(isSlack || (apiUrl && url.origin === new URL(apiUrl).origin)))
      throw new Fault('it is not stored in Slack');
    const response = await fetch(url, { headers: { authorization: `Bearer ${botToken}` }, redirect: 'manual', signal });
    const location = response.headers.get('location');
    const type = response.headers.get('content-type') ?? '';
    const isPage = type.startsWith('text/html') && !file.mediaType.startsWith('text/html');
    if (response.ok && !isPage) {
      const charset = /;\s*charset=.*/i.exec(type)?.[0] ?? '';
      return { bytes: await bytesOf(response), mediaType: file.mediaType + charset };
    }
    await response.body?.cancel();
    if (!location)
      throw new Fault(
        response.ok || response.status === 403 ? NO_SCOPE : `Slack answered with status ${response.status}`,
      );
    url = new URL(location, url);
  }
  throw new Fault(NO_SCOPE);
}

async function bytesOf(response: Response): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) throw new Fault(TOO_BIG);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
