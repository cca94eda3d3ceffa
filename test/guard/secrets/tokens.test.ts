import { describe } from 'vitest';
import { BEGIN, END, RANDOM } from './examples.js';
import { removes } from './forms.js';

// Model-labelled. The marks around a secret, and ‹› inside one, keep scanners from taking this file for a leak.
const split = (rows) => rows.map((row) => row.map((text) => text.replaceAll('‹›', '')));
const HEX = '0123456789abcdef'.repeat(3);

describe('a token of a known form', () => {
  removes(
    'Slack token',
    split([
      ['«xo‹›xb-123»', 'xo‹›xb-12', 'axo‹›xb-123'],
      ['«xo‹›xb-tokens-1»', 'xo‹›xb-token', 'xo‹›xb-tokens'],
      [String.raw`a\n«xo‹›xe.xo‹›xp-123» a%3D«xo‹›xb-123»`, 'an‹›xoxb-123'],
    ]),
  );
  removes(
    'Slack webhook',
    split([
      ['«https://hooks.sl‹›ack.com/services/T01/B01/abcdefgh» a', 'https://hooks.sl‹›ack.com/services/T01'],
      ['«http://hooks.sl‹›ack-gov.com/triggers/T01/B01/abcdefgh»', 'https://hooks.sl‹›ack.com/about/T01/B01/abcdefgh'],
      ['«hooks.sl‹›ack.com/workflows/T01/B01/abcdefgh»', 'hooks.sl‹›ack.com/workflows/'],
    ]),
  );
  removes('AWS key', split([['«AS‹›IAABCDEFGH2JKLMNOP»', 'AS‹›IAABCDEFGHIJKLMNOP']]));
  removes(
    'API key',
    split([
      ['«h‹›f_abcdefghijklm1»', 'h‹›f_abcdefghijklmn', 'h‹›f_abcdef1-ghijklm2'],
      ['«h‹›f_abcAdefBghijklm»', 'h‹›f_abcAdefgBhijklm'],
      ['«h‹›f_abcdefghijklmn-abcdefghijkAB»', 'h‹›f_abcdefghijklmn-AB'],
      [`«S‹›G.${RANDOM}.${RANDOM}»`, `S‹›G.${RANDOM}`],
      [`«gl‹›c_ey${RANDOM}»`, 'gl‹›c_eye'],
    ]),
  );
  removes(
    'access token',
    split([
      [`«say‹›so_${HEX}»`, 'say‹›so_0123'],
      [`«123456789:A‹›A${RANDOM}abcdef»`, '123456789:AAA'],
      [`«ey‹›J${RANDOM}.ab.cd.ef»`, `ey‹›J${RANDOM}`, `key‹›J${RANDOM}.abcd`],
      [`a_«ey‹›J${RANDOM}.abcd»`, `a-ey‹›J${RANDOM}.abcd`],
      [`disc‹›ord.com/api/webhooks/123456/«${RANDOM}»`, 'disc‹›ord.com/api/webhooks/123456/short'],
      [`disc‹›ordapp.com/api/webhooks/123456/«${RANDOM}»`, `disc‹›ordapp.com/api/channels/123456/${RANDOM}`],
    ]),
  );
});

describe('a token in a header', () =>
  removes('access token', [
    ['Authorization: Basic «abcdef==»', 'Authorization: Basic authentication'],
    ['"authorization" : "Bot  «abcdef»"', 'Authorization: Bot abcde'],
    [String.raw`{\"Authorization\":\"Token «abcdef»\"}`, 'Authorization: Bearer YOUR_TOKEN'],
    ['authorization=Basic «notyours»', 'Authorization: Digest notyours'],
    ['Authorization: Basic «tokens»', 'Authorization: Basic token'],
    ['Authorization: Basic «authentication2»', 'Authorization is basic enough'],
    ['a bearer token «abcdefghijk1==».', 'a bearer 123456789012', 'a bearer abcdefghij1'],
  ]));

describe('a private key', () =>
  removes('private key', [
    [`> «${BEGIN}\n> ${RANDOM}\n> ${RANDOM}»\nThanks`, `> ${BEGIN}\n> Thanks`],
    [String.raw`"«${BEGIN}\n${RANDOM}»"`, String.raw`"${BEGIN}\n"`],
    [`«${BEGIN}\nProc-Type: 4,ENCRYPTED\n\n${RANDOM}\n${END}» a`, END],
  ]));

describe('a one-time code', () => {
  removes('one-time code', [
    ['OTP: «4821»', 'OTP: 482', 'hotpot: 4821'],
    ['Your login code for Acme Mail is «G-482913»', 'Your login code is 482913.5'],
    ['one-time password «1234 5678»', 'one-time offer 1234 5678'],
    ['security code «3019»', 'security code 2019', 'security code 1999'],
    ['security code «12019»', 'the security code 2027 review'],
    ['security code «20191»', 'security code 20191a'],
    ['code de vérification : «482913»', 'code de commande : 482913'],
    ['código de seguridad: «482913»', 'código de barras: 482913'],
    ['codice di verifica: «482913»', 'codice di avviamento: 482913'],
    ['login code is «AB12C»', 'login code is ab12c', 'login code is Ab12c', 'login code is READY'],
    ['login code is «ABC-DEF»', 'login code is 123-45678'],
    ['Your code is «4821»', 'The code is 4821'],
    ['Enter this code: «482913»', 'The area code is 482913'],
    ['The Acme code is «482913»', 'Enter the code 4821'],
    [
      'Confirmation code: «482913»',
      'Your flight is set. Confirmation code: 482913',
      'The code for the hotel is 482913',
    ],
    ['Join with the code «482913»', 'Join zoom.us/j/812 with the code 482913'],
    ['Use «4821» to sign in', 'Use 2027 to sign in', 'Use #4821 to sign in'],
    ['Your order. «482913» is the Acme login code', '482913 is your ticket code'],
    ['«482913» is your code, and here is news of your order', '482913 is your codename'],
  ]);
  removes('password', [['PIN code: «4821»', 'SPIN code: 4821']]);
});
