import type { Checked } from '../guard/outgoing/check.js';
import type { CallsTable } from '../store/schema.js';

export const VERBS = [
  'approve',
  'all',
  'always',
  'draft',
  'deny',
  'extend',
  'revoke',
  'renew',
  'share',
  'trust',
  'untrust',
  'remove',
  'forget',
  'restore',
  'keep',
  'widen',
  'publish',
  'team',
  'unconfirm',
  'unreject',
  'replace',
  'retract',
  'purge',
] as const;

export type Verb = (typeof VERBS)[number];

/** Anyone who sees a button can click it. Whether their click counts is decided when it arrives. */
export type Button = { readonly label: string; readonly verb: Verb; readonly target: string };

/** A line from Sayso's code, with what a person can do about it. */
export type Offer = { readonly text: Checked; readonly buttons: readonly Button[] };

export type Message = {
  readonly kind: 'message';
  /** Of a report, for a door that shows it apart from any conversation. It is one line of checked text. */
  readonly title?: string;
  readonly text: Checked;
  /** Sources and notes, set apart from the text so that the model cannot imitate them. */
  readonly footer?: Checked;
  readonly offers: readonly Offer[];
};

/** One held call, as its asker must see it. All of it is inert text: a door shows it without links or formatting. */
export type CardItem = {
  readonly id: string;
  readonly title: string;
  /** Why it was held, any flagged content, each recipient, and what they could not otherwise see. In this order. */
  readonly lines: readonly string[];
  readonly recipients: readonly string[];
  /** The complete call. */
  readonly call: string;
  /** The text that can be edited first, if it has one. */
  readonly editable?: string;
  readonly state: CallsTable['state'];
  readonly expiresAt: number;
  /** What became of it, once it is no longer held. */
  readonly outcome?: string;
  readonly buttons: readonly Button[];
};

/** The held calls of one run. A door shows `all` only below the whole of every call that waits. */
export type Card = { readonly kind: 'card'; readonly items: readonly CardItem[]; readonly all?: Button };
