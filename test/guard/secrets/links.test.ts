import { describe } from 'vitest';
import { RANDOM, UUID } from './examples.js';
import { removes } from './forms.js';

// Model-labelled.
const U = 'https://example.com';

describe('a link whose path says that it signs in', () =>
  removes('sign-in link', [
    ...'login log-in signin sign_in sign-in setpassword set-password resetPassword forgot-password-reset wp-login.php verify_email verify-mail auth.v2 reset-passwords reset-pw reset-pwd login-user login-users forgotten-reset login.asp login.aspx login.htm login.html _login'
      .split(' ')
      .map((step) => [`«${U}/${step}/${RANDOM}»`, `${U}/${step}-redesign/${RANDOM}`, `${U}/${step}/help`]),
    [`«${U}/a?do=login&id=${RANDOM}»`, `${U}/${RANDOM}/login`, `${U}/account/${RANDOM}`],
    [`«${U}/login-new/${RANDOM}»`, `${U}/login-renew/${RANDOM}`, `${U}/login-news/${RANDOM}`],
    [`«${U}/auth/${RANDOM}»`, `${U}/authors/${RANDOM}`, `https://auth/${RANDOM}`, `http://login/${RANDOM}`],
    [`«${U}/login?t=abcdef»`, `${U}/login?t=abcde`, `${U}/login?at=abcdef`],
    [`«${U}/login#my_token=abcdef»`, `${U}/login?tokens=abcdef`],
    [`«${U}/?oobCode=abcdef&mode=verify»`, `${U}/?oobCode=abcdef&mode=view`],
    [`«${U}/login/abcdefghijk1»`, `${U}/login/abcdefghij1`, `${U}/login/123456789012`, `${U}/login/Troubleshooting`],
    [`«${U}/login/abcdeAbCdefg»`, `${U}/login/abcdAbcDefgh`],
    [`«${U}/login/troubleshooting/abcdeABcdefg»`, `${U}/login/troubleshooting/instructions`],
    [`«${U}/login/${UUID.replace('0b1d2e3f4a5b', '012345678901')}»`, `${U}/login/2027-01-04`],
    ...'utm_campaign client_id redirect redirect_uri next return return_to continue'
      .split(' ')
      .map((name) => [`«${U}/login?${name}=a&id=${RANDOM}»`, `${U}/login?${name}=a-${RANDOM}`]),
    ...'commit commits issue issues doc docs article articles unsubscribe optout opt-out'
      .split(' ')
      .map((record) => [`«${U}/a/confirm/${RANDOM}»`, `${U}/${record}/confirm/${RANDOM}`]),
    [`«https://unsubscribe.example/confirm/${RANDOM}»`, `https://zoom.us/j/812/confirm/${RANDOM}`],
    [`Go to «${U}/login/${RANDOM}»?!`, `Go to ${U}/login?!`],
  ]));

describe('a link that only its sentence gives away', () =>
  removes('sign-in link', [
    ...[
      'Choose a new password by following this link. ',
      'Your signin link:\n\n',
      'Your sign-in link ',
      'Your login link <',
      'Your log-in link (',
      'Click here to login ',
      'Click here to sign in:',
      'Confirm your email ',
      'Verify your e-mail ',
    ].map((lead) => [`${lead}«${U}/c/${RANDOM}»`, `${lead}${U}/help`, `${lead}is gone. Read ${U}/c/${RANDOM}`]),
    [`Magic link: «${U}/c?t=abcdef»`, `News: ${U}/c?t=abcdef`],
    [`Magic link.\n\n  <«${U}/c/${RANDOM}»>`, `Magic link.Read${U}/c/${RANDOM}`],
  ]));

describe('a secret inside a link', () => {
  removes('password', [
    ['redis://:«tulip»@[::1]', 'redis://:$PASSWORD@db'],
    ['ftp://dana:«password1»@a', 'ftp://dana:password@a', 'ftp://dana:pass@a'],
    ['ftp://dana:«mypass»@a', 'http://a:8080?to=dana@example.com'],
    ['ftp://dana:«123abc»@a', 'http://a:80,dana@example.com'],
  ]);
  removes(
    'access token',
    ['token', 'access_token', 'apikey', 'sig', 'signature', 'X-Amz-Signature'].map((name) => [
      `${U}/a?${name}=«${RANDOM}».`,
      `${U}/a?${name}=quarterly-report-summary`,
    ]),
  );
});
