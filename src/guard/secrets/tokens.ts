import { type Kind, type Rule, rule } from './rule.js';

// Lengths are loose on purpose: providers change them, and half a token is still too much to show.
// A token may follow an underscore (Slack's italics), an escaped line break or a percent escape.
const START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nt]|%[0-9A-F]{2}))`;
const body = (least: number): string => String.raw`[\w-]{${least - 1},4096}[A-Za-z0-9-]`;
const prefixed = (kind: Kind, source: string, accept?: (value: string) => boolean): Rule =>
  rule(kind, new RegExp(`${START}(?:${source})`, 'g'), accept);

const looksGenerated = (value: string): boolean => /\d/.test(value) && /[A-Za-z]/.test(value);
/** For prefixes that also begin ordinary names, such as `npm_config_registry` or `sk-learn-2-notes`. */
const hasRandomPart = (value: string): boolean =>
  (value.match(/[A-Za-z0-9]{12,}/g) ?? []).some((part) => /\d|[A-Z].{0,3}[A-Z]/.test(part));

const KEY_PREFIXES =
  'sk-(?:ant|proj|svcacct|admin|or-v1)-|[sr]k_(?:live|test)_|whsec_|gl(?:pat|ptt|rt|dt)-|shp(?:at|ca|pa|ss)_|lin_api_|dckr_pat_|figd_|glsa_|GOCSPX-|do[opr]_v1_|pypi-AgE|xkeysib-|tskey-|sntry[su]_|AGE-SECRET-KEY-';
const SHORT_PREFIXES = String.raw`sk-|npm_|hf_|gsk_|xai-|pplx-|r8_|ntn_|secret_|vc[piark]_|sbp_|dapi|AIza|ATATT|hv[sbr]\.|ya29\.`;
const PEM = '[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----';
/** Line breaks as they appear in a file, in JSON and in a quoted reply. */
const PEM_GAP = String.raw`(?:[\s>]|\\[rn]){0,12}`;

export const TOKEN_RULES: readonly Rule[] = [
  // A key that was cut short has no last line, so its lines of base64 are followed as far as they go.
  rule(
    'private key',
    new RegExp(
      String.raw`-----BEGIN ${PEM}(?:(?:[^-\0]|-(?!----)){0,20000}-----END ${PEM}|(?:${PEM_GAP}(?:[A-Za-z0-9+/=]{16,4096}|[A-Z][\w-]{3,12}: [^\n\0]{1,80})){1,400})`,
      'g',
    ),
  ),
  prefixed(
    'Slack token',
    String.raw`(?:xoxe\.)?(?:xox[a-z]|xapp|xwfp)-${body(3)}`,
    (value) => !/-tokens?$/.test(value),
  ),
  rule('Slack webhook', /(?:https?:\/\/)?hooks\.slack(?:-gov)?\.com\/(?:services|workflows|triggers)\/[\w/-]{12,200}/g),
  prefixed('access token', String.raw`sayso_[\da-f]{40,64}`),
  prefixed('GitHub token', `(?:gh[pousr]|github_pat)_${body(4)}`),
  prefixed('AWS key', String.raw`AKIA[A-Z0-9]{6,40}|(?:ASIA|ABIA|ACCA)(?=[A-Z]{0,15}\d)[A-Z0-9]{16}\b`),
  prefixed('API key', `(?:${KEY_PREFIXES})${body(4)}`),
  prefixed('API key', `(?:${SHORT_PREFIXES})${body(14)}`, hasRandomPart),
  prefixed('API key', String.raw`SG\.[\w-]{16,64}\.${body(16)}|(?:glc_|ops_)ey[\w+/=]{20,4096}`),
  prefixed('access token', String.raw`\d{8,10}:AA${body(30)}`),
  rule('access token', /(?<![A-Za-z0-9-])eyJ(?<!_eyJ[\w-]{0,64}_eyJ)[\w-]{8,1024}(?:\.[\w-]{2,16384}){1,4}/g),
  rule('access token', /discord(?:app)?\.com\/api\/webhooks\/\d{5,25}\/(?<value>[\w-]{20,200})/g),
  rule(
    'access token',
    /authorization\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?:bearer|basic|token|bot) {1,4}(?<value>[\w.~+/-]{5,8192}[\w+/]={0,2})/gi,
    (value) => !/^(?:your|token$|authentication$)/i.test(value),
  ),
  rule('access token', /\bbearer (?:token )?(?<value>[\w.~+/-]{11,8192}[\w+/]={0,2})/gi, looksGenerated),
];
