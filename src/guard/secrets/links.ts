import { before, type Finding, matches, type Rule, rule } from './rule.js';
import { isStandIn } from './values.js';

const LINK = /https?:\/\/[^\s\0<>"'`|()[\]]{1,8192}/gi;
const MEETING =
  /\b(?:zoom(?:gov)?\.(?:us|com)\/(?:j|w|my)\/|teams\.(?:microsoft|live)\.com\/(?:l\/)?meet|meet\.google\.com\/|webex\.com\/|meet\.jit\.si\/|goto(?:meeting)?\.com\/|whereby\.com\/|chime\.aws\/|meeting[ -](?:id|number)\b)/i;
/** Records have long ids too, and their paths may say "auth" or "login". */
const RECORD =
  /\/(?:archives|commits?|blob|tree|pull|issues?|compare|wiki|browse|docs?|document|spreadsheets|articles?|blog|projects|design|files-pri)\/|unsubscribe|opt-?out/i;
const SIGN_IN_PATH =
  /[/?&=_.-](?:reset|resetpassword|passwordreset|recover|recovery|magic|magiclink|log-?in|sign[_-]?in|verify|verification|confirm|confirmation|activate|activation|auth|callback|invite|invitation|set-?password)(?![a-z])/i;
const GOES_WITH_SIGN_IN =
  /^(?:passwords?|pwd?|pass|e?mail|link|account|users?|forgot(?:ten)?|your|my|new|set|sign|log|in|up|token|code|otp|sso|accept|shared|team|wp|v\d|php|aspx?|html?|jsp|do|)$/i;
const SIGN_IN_WORDS =
  /(?:(?:reset|set|change|choose) (?:your|a new|the) password|(?:reset|magic|sign-?in|log-?in) link|(?:link|here|below) to (?:sign|log) ?in|(?:verify|confirm|activate) your (?:e-?mail|account))[^.!?/]{0,60}\.?\s{0,8}[<(]?$/i;
const TOKEN_PARAMETER = /[?&#;](?:[a-z_]{0,24}token|(?:oob)?code|key|otp|ticket|t)=[^&#]{6}/i;
const TRACKING_PARAMETER = /[?&;](?:utm_\w{1,20}|client_id|redirect\w{0,6}|next|return\w{0,6}|continue)=[^&]{0,2048}/gi;

/** Whether a meeting's link or number stands near this position. */
export function isNearMeeting(text: string, index: number): boolean {
  return MEETING.test(text.slice(Math.max(0, index - 400), index + 200));
}

/** Whether some part of an address is too long and mixed to be a word, a date or a number. */
function hasOpaquePart(address: string): boolean {
  const parts = address.replace(TRACKING_PARAMETER, '').match(/[\da-f]{8}-[\da-f-]{27}|[a-z\d]{12,}/gi) ?? [];
  return parts.some((part) => /[a-z]/i.test(part) && /\d|[A-Z].?[A-Z]/.test(part));
}

/** Where a step of the path names signing in and nothing else. `Login-redesign-…` is the title of a page. */
function signInStepAt(path: string): number {
  const steps = [...path.matchAll(/[/?&=#][^/?&=#]{1,60}(?![^/?&=#])/g)];
  const isSignIn = (step: string): boolean => {
    const words = step.slice(1).replace(/([a-z])([A-Z])/g, '$1-$2');
    return (
      SIGN_IN_PATH.test(`/${words}`) &&
      words.split(/[-_.]/).every((word) => SIGN_IN_PATH.test(`/${word}`) || GOES_WITH_SIGN_IN.test(word))
    );
  };
  return steps.find(([step]) => isSignIn(step))?.index ?? -1;
}

function signsIn(link: string, lead: string): boolean {
  const path = link.replace(/^https?:\/\/[^/?#]*/i, '');
  if (RECORD.test(path) || MEETING.test(link)) return false;
  const named = signInStepAt(path);
  if (named >= 0 && (TOKEN_PARAMETER.test(path) || hasOpaquePart(path.slice(named)))) return true;
  // Mailing services wrap a link in one of their own, and then only the sentence says what it does.
  return SIGN_IN_WORDS.test(lead) && (TOKEN_PARAMETER.test(path) || hasOpaquePart(path));
}

function signInLinks(text: string): Finding[] {
  return matches(LINK, text).flatMap(({ 0: written, index: start }) => {
    const link = written.replace(/[.,;:!?*]{1,4}$/, '');
    return signsIn(link, before(text, start, 120)) ? [{ start, end: start + link.length, kind: 'sign-in link' }] : [];
  });
}

export const LINK_RULES: readonly Rule[] = [
  signInLinks,
  // The password runs to the last "@": people rarely escape one, and a mailbox's user name holds another.
  rule(
    'password',
    /:\/\/[^\s\0:/?#]{0,128}:(?!\d{1,5}[/?#|>,])(?<value>[^\s\0/"<>]{1,256})(?=@[\w[])/g,
    (value) => !isStandIn(value) && !/^pass(?:word)?$/i.test(value),
  ),
  rule(
    'access token',
    /[?&#;](?:(?:access_|auth_|refresh_|id_|private_)?token|api_?key|key|sig|(?:x-amz-|x-goog-)?signature)=(?<value>[\w%.~+/=-]{15,4096}[\w=])/gi,
    hasOpaquePart,
  ),
];
