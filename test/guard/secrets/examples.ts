import { createScrubber } from '../../../src/guard/secrets.js';

// Fakes are assembled here, so that no scanner takes this file for a leak.
export const fake = (...parts: string[]): string => parts.join('');
export const RANDOM = fake('q7Lm2Xv9', 'Rt4Bn8Kc', '3Wd6Zp1H');
const JWT = fake('ey', 'JhbGciOiJIUzI1NiJ9.', 'ey', 'JzdWIiOiIxIn0.', RANDOM);
export const BEGIN = fake('-----BEGIN RSA PRIV', 'ATE KEY-----');
export const END = BEGIN.replace('BEGIN', 'END');
export const UUID = '3f2b8c1e-9d4a-4e7b-a6c5-0b1d2e3f4a5b';
const COMMIT = '9fceb02d0ae598e95dc970b74767f19372d61af8';
export const OWN = fake('plum/tart', ' >>?~ é42');
export const scrubber = createScrubber([OWN, 'short']);

/** Model-labelled: a text with % where the secret stands, the secret, and a harmless twin. */
export const CASES: Record<string, [string, string, string][]> = {
  'Slack token': [
    ['use %.', fake('xox', 'b-1234-abcd'), 'a bot token starts with xoxb-'],
    ['_%_', fake('xa', 'pp-1-A0-fake'), 'paste the xapp-… token'],
  ],
  'GitHub token': [['`%`', fake('gh', 'p_abc123'), `fixed in ${COMMIT}`]],
  'AWS key': [['id %', fake('AK', 'IAIOSFODNN7'), 'ASIAPACIFICSALESTEAM']],
  'API key': [
    ['try %', fake('sk-', 'ant-made-up'), 'the task-ant-colony branch'],
    ['try %', fake('sk-', RANDOM), 'see sk-learn-notes-for-2026'],
    ['try %', fake('npm', '_', RANDOM), 'set npm_config_registry_url'],
  ],
  'private key': [
    ['a\n%\nb', `${BEGIN}\n${RANDOM}\nab==\n${END}`, `-----BEGIN PUBLIC KEY-----\n${RANDOM}`],
    ['%\nand so on', `${BEGIN}\n${RANDOM}\n${RANDOM}`, `the file starts with ${BEGIN}`],
  ],
  'access token': [
    ['got %.', JWT, `got ${UUID}.`],
    ['Authorization: Bearer %', 'abcdefgh', 'Authorization: Bearer $TOKEN'],
    ['Cookie: %', `sid=${RANDOM}`, 'cookie: chocolate=yes'],
    ['bearer %', RANDOM, 'the bearer responsibilities'],
    ['https://example.com/a?api_key=%&b=1', RANDOM, 'https://example.com/a?key=PROJ-1234&b=1'],
  ],
  secret: [
    ['CLIENT_SECRET=%', 'plainwords', 'CLIENT_SECRET=$FROM_VAULT'],
    ['{"apiKey": "%"}', 'plainwords', '{"max_tokens": "100000"}'],
    ['the API key is %.', RANDOM, 'the API key is missing.'],
    ['APP_SECRET=%\nPORT=1', RANDOM.repeat(40), 'APP_SECRET=\nPORT=1'],
    ['token: %', RANDOM, `next_page_token: ${RANDOM}`],
  ],
  password: [
    ['postgres://app:%@db/main', 'p@ss1', 'postgres://app@db:5432/main'],
    ['imaps://dana@example.com:%@mail.example.com', 'tulip', 'https://example.com:8443/@dana'],
    ['DB_PASSWORD=%\nDB_PORT=1', 'tulip', 'DB_PASSWORD=\nDB_PORT=1'],
    ['{"password":"%","a":1}', 'two words', '{"password":null,"a":1}'],
    ['the password is %.', 'hunter2', 'the password is expired.'],
    ['the wifi password is %', 'swordfish', 'password reset is broken'],
    ['The password for the staging db is % btw', 'Tr0ub4dor&3', 'The password for the staging db is in 1Password'],
    ['*Password:* `%`', 'tulip', '*Password:* ********'],
    ['my password is **%**!', 'tulip', 'my password is **wrong**!'],
    ['password is _%_', 'Winter2026!', 'password is 12 characters long'],
    ['I changed the password to %', 'Spring#9', 'I sent the password to dana2@example.com'],
    ['user admin, password %', 'hunter22', 'the password policy changed'],
    ['Password:\n%', 'hunter2', 'Forgot your password:\nClick the link'],
    ['passphrase: %', 'purple monkey dishwasher kite', 'passphrase: ask dana for the new one'],
    ['Das Passwort lautet %', 'Sommer24', 'Das Passwort ist abgelaufen'],
    ['door passcode: %', '482913', 'https://zoom.us/j/81234567890?pwd=aB3dE5fG7hJ9kL1m\nPasscode: 482913'],
    ['https://zoom.us/j/812 and the admin password is %', 'hunter2', 'Meeting ID: 812 3456 7890\nPassword: 7gH2kq'],
    ['login: admin / %', 'Hunter2!x', 'boarding pass: LH1234'],
    ['my PIN is %', '4821', 'https://meet.google.com/abc-defg-hij PIN: 482913'],
  ],
  'sign-in link': [
    ['Open %.', `https://example.com/reset-password?token=${RANDOM}`, 'Open https://example.com/reset-password.'],
    ['<%|Sign in>', `https://example.com/auth/magic/${UUID}`, `https://example.com/orders/${UUID}`],
    ['%', `http://127.0.0.1:4141/login/${RANDOM}`, `https://github.com/acme/auth/commit/${COMMIT}`],
    ['Reset your password: %', `https://t.example.com/c/${RANDOM}`, `Read our news: https://t.example.com/c/${RANDOM}`],
    ['%', 'https://example.com/verify?code=482913', 'https://login.slack.com/archives/C024BE91L/p1700000000123456'],
  ],
  'one-time code': [
    ['Your verification code is %.', '482913', 'Your order number is 482913.'],
    ['% is your Acme code', '482 913', '482913 is your booking code'],
    ['Your code: *%*', '482913', 'Your postal code: 482913'],
    ['login code: %', 'K7Q-2MX', 'IBAN: DE89 3704 0044 0532 0130 00'],
    ['Ihr Bestätigungscode lautet %', '482913', 'Ihre Bestellnummer lautet 482913'],
  ],
};
