import { isNearMeeting } from './links.js';
import { before, type Finding, type Kind, matches, type Rule, rule } from './rule.js';
import { describesPassword, isStandIn, isUnlikeWord, LONGEST_BARE_VALUE, unwrap, VALUE, type Value } from './values.js';

type Labelled = Value & {
  readonly label: string;
  /** What joins the label to the value, such as "=" or " for staging is ". */
  readonly joint: string;
  readonly lead: string;
  readonly rest: string;
  readonly nearMeeting: () => boolean;
};

/** Finds a value by what stands before it. The value is only looked ahead at, since it may be the next label. */
function labelled(kind: Kind, labels: string, joints: string, accept: (value: Labelled) => boolean): Rule {
  const pattern = new RegExp(`(${labels})(${joints})(?=(${VALUE}))`, 'gi');
  return (text) => {
    const found: Finding[] = [];
    for (const { 0: whole, 1: label = '', 2: joint = '', 3: written = '', index } of matches(pattern, text)) {
      if (index < (found.at(-1)?.end ?? 0)) continue;
      const lead = before(text, index, 40);
      const inQuery = joint === '=' && /[?&;][\w-]*$/.test(lead);
      const value = unwrap(inQuery ? (written.split(/[&;|>]/, 1)[0] ?? '') : written);
      if (value.text.length < 3 || isStandIn(value.text)) continue;
      const start = index + whole.length + value.offset;
      const end = start + value.text.length;
      const nearMeeting = (): boolean => isNearMeeting(text, index);
      if (accept({ ...value, label, joint, lead, rest: text.slice(end, end + 24), nearMeeting })) {
        const isCut = !value.quoted && written.length === LONGEST_BARE_VALUE && !inQuery;
        found.push({ start, end: isCut ? endOfWord(text, end) : end, kind });
      }
    }
    return found;
  };
}

function endOfWord(text: string, from: number): number {
  const length = text.slice(from).search(/[\s\0"'`]/);
  return length < 0 ? text.length : from + length;
}

const GAP = String.raw`[ \t\xA0]{0,12}`;
const ASSIGN = String.raw`\\?["'*_\x60]{0,2}${GAP}(?:=>|:=|[:=：](?![:=]))(?:[*_]{1,2}(?=\s))?${GAP}`;
const NEXT_LINE = String.raw`(?:(?<!= {0,12})\r?\n\s{0,8})?(?:\x60{3}\s?)?`;
const OF_WHAT = String.raw`(?: (?:for|to|of|on|für|pour|du|de|del|do|da|para|per|voor)(?: [^\s\0:=,;]{0,39}[^\s\0:=,;.!?]){1,5}?)?`;
// The longer forms come first, or "changed" would be taken for the value of "was changed to …".
const IS = String.raw`(?:[*_]{0,2} (?:(?:has been |was |is |will be )?(?:changed|set|reset|updated) to|is|was|will be|ist|lautet|est|es|é|è)|['’]s)(?: (?:now|still|just))?(?: ?:\s{0,8}|\s{1,8})`;
const JOINT = `${OF_WHAT}(?:${ASSIGN}${NEXT_LINE}|${IS}${NEXT_LINE})`;

const PASSWORD = `pass(?:word|wd|phrase|code|wort)|kennwort|mot de passe|contraseña|senha|wachtwoord|(?<![a-z])(?:pwd?|pass(?=["']? ?[:=]))`;
const ENDS_CLAUSE =
  /^[*_~`"'”]{0,3}(?:[ \t]*(?:$|[\r\n\0])|[.,;!)]{1,4}(?:\s|$)| (?:(?:and|but|for|if|now|today|until|btw)\b|[-–—(]))/;
/** "The database password" is no meeting's, however close the link. */
const BARE_LABEL = /(?:^|[^\w ]|\b(?:the|with|and|meeting|zoom|teams|webinar)|[\d/=]\S{0,40}) {0,4}$/i;

function isPassword({ text, quoted, label, joint, lead, rest, nearMeeting }: Labelled): boolean {
  if (/\b(?:meeting|webinar) $/i.test(lead) || (BARE_LABEL.test(lead) && nearMeeting())) return false;
  if (/^(?:1password|lastpass|\d{1,3}\+?(?:-\w+)?|\w+:)$/i.test(text)) return false;
  // In `connect(password=password)` the value is a variable.
  if (!quoted && joint === '=' && text === label && /[(,] ?$/.test(lead)) return false;
  if (/^ (?:char|digit|days|bits)/.test(rest)) return false;
  const isSetting = joint === '=' || /^\\?["']/.test(joint) || lead.endsWith('_');
  if (isSetting && (quoted || joint === '=')) return true;
  if (/\b(?:boarding|day|season|visitor) $/i.test(lead)) return false;
  if (/^pass$/i.test(label) && !isSetting) return /[a-z]/i.test(text) && /\d/.test(text) && text.length >= 6;
  if (/^ (?:to |[-–] )?$/.test(joint)) {
    const isChange = /\b(?:set|reset|changed?|updated?)\b/i.test(lead) && joint === ' to ';
    if (!isChange) return joint !== ' to ' && text.length >= 6 && /^(?=.*\d)(?=.*[a-z])[^\s/]+$/i.test(text);
  }
  if (isUnlikeWord(text)) return true;
  if (describesPassword(text)) return false;
  // A plain word is taken for the password only where the sentence stops at it.
  return quoted || (text.length >= 4 && ENDS_CLAUSE.test(rest));
}

const KEY = `(?:api|access|secret|private|signing|encryption|account|licen[cs]e|master|auth|model)[ _-]?key|secret(?:_key_base)?|token|credentials?|_key|_auth`;
/** Cursors and public halves are named like secrets, and are none. */
const NOT_SECRET =
  /(?:page|next|cursor|continuation|sync|public|primary|foreign|sort|cache|partition|idempotency|project|issue)[ _-]?$/i;

function isKey({ text, label, joint, lead }: Labelled): boolean {
  if (text.length < 6 || /\s/.test(text) || NOT_SECRET.test(lead)) return false;
  const looksGenerated = text.length >= 8 && /\d/.test(text) && /[a-z]/i.test(text);
  if (/^_(?:key|auth)$/i.test(label)) return looksGenerated && text.length >= 16;
  const isSetting = (joint === '=' && label === label.toUpperCase()) || (/^\\?["']/.test(joint) && label !== 'token');
  return isSetting || looksGenerated || /^(?=.*[a-z][A-Z].*[a-z][A-Z])[\w/+=-]{24,}$/.test(text);
}

export const LABELLED_RULES: readonly Rule[] = [
  labelled('password', PASSWORD, `${JOINT}| (?:to |[-–] )?`, isPassword),
  labelled('secret', KEY, JOINT, isKey),
  labelled('password', 'login|credentials|creds', String.raw`(?::| is| are) [^\s\0/]{1,64} / `, ({ text }) =>
    isUnlikeWord(text),
  ),
  rule(
    'access token',
    /\bcookie: (?<value>[\w-]{1,64}=[^\s\0"';]{16,4096}(?:; [\w-]{1,64}=[^\s\0"';]{1,4096}){0,40})/gi,
  ),
  rule(
    'password',
    /pass(?:phrase|word)(?: is|:) (?<value>[a-z]{3,12}(?: [a-z]{3,12}){3,7})(?=\.?(?:\n|$))/gi,
    (value) => value.split(' ').filter(describesPassword).length <= Number(value.startsWith('correct ')),
  ),
  rule(
    'password',
    /\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[^\s\0:]{1,64}:(?<value>[^\s\0"']{3,128})/g,
    (value) => !isStandIn(value),
  ),
];
