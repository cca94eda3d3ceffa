import { isNearMeeting } from './links.js';
import { before, type Rule, rule } from './rule.js';

const CODE = String.raw`(?<value>\d{3}[ -]\d{3}|\d{4}[ -]\d{4}|(?:G-)?\d{4,8})(?![A-Za-z\d]|[.,:/-]\d| \d)`;
const LETTER_CODE = String.raw`(?<value>[A-Z\d]{3,5}-[A-Z\d]{3,5}|[A-Z\d]{5,10})(?![A-Za-z\d-])`;
const PURPOSE =
  '(?:verification|security|authentication|authenticator|auth|log-?in|sign[ -]?in|one[ -]time|single[ -]use|two[ -](?:factor|step)|2fa|mfa|sms|recovery|backup|reset)';
const NAME = [
  `${PURPOSE} (?:pass)?(?:code|pin)`,
  String.raw`\b(?:t?otp|2fa)(?: code)?`,
  'one[ -]time password',
  '(?:bestätigungs|sicherheits|verifizierungs|anmelde|einmal|verificatie|beveiligings|inlog)code',
  'code de (?:vérification|sécurité|connexion)',
  'código de (?:verificación|verificação|seguridad|segurança|acceso|acesso)',
  'codice di (?:verifica|sicurezza|accesso)',
].join('|');
const JOINT = String.raw`(?: (?:for|to|below)(?: [^\s\0]{1,30}){0,5}?)?(?: (?:is|was|ist|lautet|est|es|é|è))?[\s:=*_\x60"-]{1,16}`;
const BOOKING = /\b(?:booking|reservation|flight|order|hotel|ticket|promo|discount|coupon|zip|postal|error|status)\b/i;

const isOutsideMeeting = (_: string, { input, index }: RegExpExecArray): boolean => !isNearMeeting(input, index);
const isOutsideBooking = (_: string, { input, index, 0: whole }: RegExpExecArray): boolean =>
  !BOOKING.test(before(input, index, 80) + whole);
const isNoYear = (value: string): boolean => !/^(?:19|20)\d\d$/.test(value);

export const CODE_RULES: readonly Rule[] = [
  rule('one-time code', new RegExp(`(?:${NAME})${JOINT}${CODE}`, 'gi'), isNoYear),
  rule(
    'one-time code',
    new RegExp(String.raw`(?:${NAME})(?: is|:)[\s:*_\x60]{1,16}${LETTER_CODE}`, 'gi'),
    (value) => value === value.toUpperCase() && /[A-Z]/.test(value) && /[\d-]/.test(value),
  ),
  rule(
    'one-time code',
    new RegExp(
      String.raw`\b(?:(?:your|the|enter(?: this)?) (?:[A-Z]\w{1,20} (?<!(?:area|cost|tax|sort|project|product|billing|bank|exit|source) ))??|confirmation )code${JOINT}${CODE}`,
      'gi',
    ),
    (value, match) =>
      (value.length >= 6 || /^your code/i.test(match[0])) &&
      isOutsideBooking(value, match) &&
      isOutsideMeeting(value, match),
  ),
  rule(
    'one-time code',
    new RegExp(
      String.raw`(?<![A-Za-z\d#-])${CODE}(?=[*_\x60]{0,2} (?:(?:is|as) (?:your|the) (?:\S{1,20} ){0,3}(?:${NAME})|is your (?:\S{1,20} )?code\b|to (?:verify|sign in|log in)\b))`,
      'gi',
    ),
    (value, match) => isNoYear(value) && !BOOKING.test(match.input.slice(match.index, match.index + 30)),
  ),
  rule(
    'password',
    new RegExp(String.raw`\bPIN(?: code| number)?(?: is|:)[\s:*_\x60]{1,8}${CODE}`, 'gi'),
    isOutsideMeeting,
  ),
];
