import { describe } from 'vitest';
import { removes } from './forms.js';

// Model-labelled.
describe('a setting', () =>
  removes('password', [
    ['password=«abc»', 'password=ab'],
    ['password=«expired»', 'password: expired'],
    ['"password": "«expired»"', 'password: "expired"', '"password": expired'],
    [String.raw`{\"password\":\"«expired»\"}`, 'password for "x": "expired"'],
    ['db_password: "«expired»"', '_db password: "expired"', 'db_password: expired'],
    ['db_pass: «tulip»', 'pass: tulip'],
    ['password => «tulip»', 'password::tulip'],
    ['password = «tulip»\nnext', 'password =\ntulip'],
    ['password:\n```\n«tulip»\n```', 'password:\n```\n```'],
    ['PASSWORD=«password»', 'connect(password=password)', 'connect(a,password=password)'],
    ['connect(password="«password»")', 'connect(a, password=password)'],
    ['connect(password=«tulip»)', 'connect(pwd=pwd)'],
    ['(a) password=«password»', 'f(a, pwd=pwd)'],
    ['connect(pwd = «pwd1»)', 'connect(pwd = the)'],
    ['/in?password=«tulip»&next=1', '/in?password=&next=1'],
    ['host=a;user-password=«tulip»;port=1', 'host=a;password=;port=1'],
    ['Why? password=«tu&lip»', 'Why? password='],
    ['?password: «tu&lip»', '?password: '],
    [`password=«${'a1'.repeat(80)}»" next`, `password=<${'a1'.repeat(80)}>`],
    [`password=«${'a1'.repeat(80)}»`, 'password='],
    [`password="«${'a1'.repeat(49)}»",next`, 'password=""'],
    [`?password=«tulip»&state=${'a'.repeat(120)}`, `?state=${'a'.repeat(120)}`],
    ['password=«password=tulip»', 'password=<password>'],
  ]));

describe('a value that only points at a secret stays', () =>
  removes('password', [
    ['password=«xx1xx»', 'password=xxxxx', 'password=###'],
    ['password=«$ECRET1»', 'password=$SECRET'],
    ['password=«$ecret1»', 'password=$secret', 'password=$(pass)'],
    ['password=«%ab%cd»', 'password=%SECRET%', 'password=%secret'],
    ['password=«nullify»', 'password=null', 'password=your_password'],
    ['password=«yours1»', 'password=your-own'],
    ['password=«a1b(c»', 'password=read(a)', 'password=os.path.read(a)', 'password=row[0]'],
    ['password=«1a.read(b»', 'password=sha256sum(a)', 'password=base_x64(a)', 'password=utf8(a)'],
    ['password=«myself.1»', 'password=self.secret', 'password=process.env.PW'],
    ['password=«a/b/c»', 'password=/run/secrets/db', 'password=~/keys/db'],
    ['password=«#tulip1»', 'password=#it-help', 'password=http://vault', 'password=https://vault'],
    ['password=«1password1»', 'password=1Password', 'password=LastPass'],
    ['password is «1234»', 'password is 128', 'password is 12+', 'password is 128-bit'],
    ['password is «a:b1»', 'password is *step1:*'],
    ['password is «4096» (chars)', 'password is 4096 bits', 'password is 1000 days old'],
    ['password is «Tulip1» for 90 days', 'password is 1024 characters'],
  ]));

describe('a password in a sentence', () =>
  removes('password', [
    ['the password is «rose»', 'the password is red'],
    ['the password is "«red»" I think', 'the password is "wrong" I think'],
    ['the password is “«red fox»”', "the password is 'too'"],
    ["the password is '«red fox»' then", 'the password is `too` then'],
    ['the password is `«red fox»` then', 'the password is red fox then'],
    ['the password is «tulip»  \nThanks', 'the password is tulip shaped\nThanks'],
    ['the password is «tulip», I think', 'the password is tulip shaped, I think'],
    ['the password is *«tulip»* and more', 'the password is *tulip* android'],
    ['the password is «tulip» (new)', 'the password is tulip [new]'],
    ['the password is «tulip» - enjoy', 'the password is *tulip* x'],
    ['the password is «tulip»...', 'the password is missing...'],
    ['the password is «tulip»).', 'the password is required).'],
    ['the password is *«tulip»*).', 'the password is *required*).'],
    ['the password is «tuLip» I think', 'the password is Tulip I think'],
    ['the password is «tu!ip» I think', 'the password is Wrong! I think'],
    ['the password is «@@@1» I think', 'the password is @@@ I think'],
    ['the password is «tulip!»', 'the password is wrong!'],
    ['the password is «sled1»', 'the password is compromised', 'the password is guessable', 'the password is terrible'],
    ['the password is «wedlock»', 'the password is missing'],
    ['the password is «tu*lip1»', 'the password is *missing*'],
    ['the password is *«tu*lip1»*', 'the password is “expired”'],
    ['the password is «ñandued»', 'the password is re-used'],
    ['the password was changed to «tulip»', 'the password was changed to something'],
    ['the password is set to «tulip1»', 'the password is set to expire today'],
    ['The password is set to «tulip».', 'The password is set to never.'],
    ['The password is set to «sun-flower».', 'The password is set to auto-renew.'],
    ['The password was updated to «tulip».', 'The password was updated to match.'],
    ['The password is set to «tulip» today.', 'The password is set to renew today.'],
    ['I think the password is «tulip»...', 'I wonder what the password is then...'],
    ['(the password is «tulip»).', '(ask IT what the password is first).'],
    ['the password has been reset to «tulip1»', 'the password was reset today'],
    ["the password's now: «tulip»", "the password's still the same"],
    ['the password for the wifi: «tulip»', 'the password for the wifi. Name: tulip'],
    ['I reset the password to «tulip»', 'I gave the password to Dana'],
    ['please change the password to «tulip»', 'I gave the password to dana123'],
    ['update your password to «tulip»', 'update your password tonight'],
    ['password - «tulip1»', 'password - tulips', 'password – 123456', 'password tuli1'],
    ['password «12tulip»', 'password docs/v2', 'password v2/docs'],
    ['pass: «tulip1»', 'pass: tulips', 'pass: 123456', 'pass: tuli1'],
    ['Good day to you, password: «AB1234»', 'season pass: AB1234'],
    ['my day. The password: «AB1234»', 'your day pass: AB1234', 'Visitor password: AB1234'],
    ['passcode: «tulip»', 'bypass: tulip1'],
    ['login: admin / «tulip1»', 'login: admin / editor'],
    ['creds are admin / «tulip1»', 'roles are admin / level1'],
    ['passphrase is «correct horse battery staple».', 'passphrase is wrong horse battery staple.'],
    ['password: «red fox eats plums»\nThanks', 'password: red fox eats plums, 2 a day'],
    ['curl -s https://example.com -u "dana:«tulip»"', 'curl -u dana:$PASSWORD https://example.com'],
    ['curl --user dana:«tulip» a', 'sort -u dana:tulip'],
  ]));

describe("a meeting's passcode stays", () => {
  const LINK = 'https://zoom.us/j/812';
  removes('password', [
    ['meeting room password: «tulip1»', 'The meeting password: tulip1', 'Webinar passcode: tulip1'],
    [`${LINK} and the admin password: «tulip1»`, `${LINK} and the password: tulip1`, `${LINK}   password: tulip1`],
    [`${LINK}, db password: «tulip1»`, `Password: tulip1 ${LINK}`, `${LINK}?a=bcd password: tulip1`],
    [`${LINK}\n${'so '.repeat(140)}\nPassword: «tulip1»`, `${LINK}\n${'so '.repeat(100)}\nPassword: tulip1`],
    [`Password: «tulip1»\n${'so '.repeat(70)}${LINK}`, `Password: tulip1\n${'so '.repeat(40)}${LINK}`],
    ...['zoomgov.com/my/a', 'teams.microsoft.com/l/meetup-join', 'teams.live.com/meet/1', 'goto.com/1'].map((link) => [
      `${link.replace('.com', '.example')}\nPasscode: «482913»`,
      `${link}\nPasscode: 482913`,
    ]),
  ]);
});

describe('a key or a token after its name', () =>
  removes('secret', [
    ['TOKEN=«tulips»', 'TOKEN=tulip', 'token=tulips', 'TOKEN: tulips', 'TOKEN="two words"'],
    ['"secret": "«tulips»"', '"token": "tulips"', 'secret for "a": "tulips"'],
    [String.raw`{\"secret\":\"«tulips»\"}`, String.raw`{\"token\":\"tulips\"}`],
    ['token: «tulips12»', 'token: tulips1', 'token: 12345678', 'token: tulipsss'],
    ['page two token: «tulips12»', 'pagetoken: tulips12', 'sync-token: tulips12'],
    ['STRIPE_KEY=«tulips1234567890»', 'STRIPE_KEY=tulips123456789', 'STRIPE_KEY=tulipsandrosesandmore'],
    ['_auth=«tulips1234567890»', 'SORT_KEY=tulips1234567890'],
    ['API_KEY=«tulips»', 'MY_KEY=tulips'],
    ['secret_key_base: «tulips12»', 'secret_key_base: tulips'],
    ['token: «qwErtyuiOpasdfghjklzxcvb»', 'token: qwErtyuiOpasdfghjklzxcv', 'token: qwErtyuiopasdfghjklzxcvb'],
    ['token: «qwErtyuiOpasdfghjkl/+=-_»', 'token: a.qwErtyuiOpasdfghjklzxcvb', 'token: qwErtyuiOpasdfghjklzxcvb.a'],
  ]));

describe('a cookie', () =>
  removes('access token', [
    ['Cookie: «sid=abcdefghijklmnop; theme=dark; lang=en» next', 'Cookie: sid=abcdefghijklmno'],
  ]));
