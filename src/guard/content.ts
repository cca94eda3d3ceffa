import { randomUUID } from 'node:crypto';
import { replaceControlTokens } from './control-tokens.js';
import type { Trace } from './destination.js';
import { stripInvisible } from './invisible.js';
import type { Label } from './label.js';
import { defaceMarkers } from './markers.js';
import type { Scrubber } from './secrets.js';
import { findSigns, type Sign } from './signs.js';

const MAX_TEXT = 200_000;
const MAX_NAME = 120;

/** A URL that a connector built from a record, or that a web search returned. */
export type Link = { readonly url: string; readonly from: 'record' | 'search' };

/** A file that came with a text. `at` names a door, and what that needs to fetch it. */
export type Attachment = {
  readonly name: string;
  readonly at: { readonly door: string; readonly [field: string]: string | undefined };
};

/** Text as a door or a tool hands it over. */
export type Incoming = {
  readonly text: string;
  readonly label?: Label;
  /** What it is: "forwarded message", a file name, a subject. */
  readonly title?: string;
  readonly traces?: readonly Trace[];
  readonly links?: readonly Link[];
  readonly files?: readonly Attachment[];
  /** It is what a model asks of its delegate, and so an instruction there, whatever its label. */
  readonly isTask?: boolean;
  /** Set when the text is a memory, so that the answer can list it as a source. */
  readonly memoryId?: string;
  /** Found in a part that was left out of the text, such as a mail's hidden markup. */
  readonly signs?: readonly Sign[];
};

declare const admitted: unique symbol;

/** All that a run reads. Only `admit` makes one. */
export type Content = Incoming & {
  readonly [admitted]: true;
  /** Ends its envelope. It is drawn after the text is fixed, so the text cannot hold it. */
  readonly id: string;
  readonly label: Label;
  readonly signs: readonly Sign[];
  /** The kinds of credential that were taken out. */
  readonly scrubbed: readonly string[];
};

/** The one way in. `fallback` labels what came without a label or without a scope. */
export function admit(incoming: Incoming, fallback: Label, scrubber: Scrubber): Content {
  const label = incoming.label ?? fallback;
  const raw = incoming.text.length > MAX_TEXT ? cut(incoming.text) : incoming.text;
  const visible = stripInvisible(raw);
  const scrubbed = [...new Set(scrubber.find(visible).map((secret) => secret.kind))];
  const name = (text: string): string => disarm(scrubber.scrub(oneLine(text)).slice(0, MAX_NAME));
  const content: Omit<Content, typeof admitted> = {
    ...incoming,
    id: randomUUID().slice(-12),
    text: disarm(scrubbed.length > 0 ? scrubber.scrub(visible) : visible),
    title: incoming.title === undefined ? undefined : name(incoming.title),
    files: incoming.files?.map((file) => ({ ...file, name: name(file.name) })),
    label: {
      ...label,
      author: { ...label.author, name: name(label.author.name) },
      scopes: label.scopes.length > 0 ? label.scopes : fallback.scopes,
    },
    signs:
      label.origin === 'ours' || label.origin === 'model'
        ? []
        : [
            ...new Set([
              ...findSigns(`${label.author.name}\n${incoming.title ?? ''}\n${raw}`),
              ...(incoming.signs ?? []),
            ]),
          ],
    scrubbed,
  };
  return content as Content;
}

function disarm(text: string): string {
  return defaceMarkers(replaceControlTokens(text));
}

/** A name stands inside a marker, so it may not end the line or the marker. */
function oneLine(text: string): string {
  return stripInvisible(text)
    .replace(/\s+/g, ' ')
    .replace(/[>＞]{2,}/g, '>')
    .trim();
}

/** Cuts between words, so that half of a credential is not left behind where no rule would know it. */
function cut(text: string): string {
  const head = text.slice(0, MAX_TEXT);
  const lastBreak = Math.max(head.lastIndexOf(' '), head.lastIndexOf('\n'));
  const kept = lastBreak > MAX_TEXT - 5_000 ? head.slice(0, lastBreak) : head;
  return `${kept}\n[The rest was left out: it is over ${MAX_TEXT.toLocaleString('en')} characters.]`;
}
