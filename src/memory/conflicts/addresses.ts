import type { Fields, Reader } from './reader.js';

const STREET =
  'street|st|road|rd|avenue|ave|lane|ln|way|row|court|ct|drive|place|square|sq|terrace|boulevard|blvd|crescent|close|quay|wharf|parkway|park|gardens|hill|yard|walk|plaza|mews|parade|grove|highway|hwy|pkwy|circle|loop|approach|gate|green|estate';
const LEADING =
  'rue|avenue|boulevard|quai|chemin|allee|place|calle|avenida|av|paseo|plaza|rua|praca|travessa|via|viale|corso|piazza';
const ENDING = 'strasse|str|weg|platz|allee|ring|gasse|damm|ufer|straat|laan|kade|gracht|plein|singel|dijk';
const NAME = "((?:[a-z']{1,20} ){0,3}?[a-z']{1,20})";
const HOUSE = String.raw`(\d{1,5})[a-z]?\b`;

/** Without a capital, "3 days to close" would be an address. */
const address = (house: string | undefined, street: string | undefined, written: string): Fields[] | undefined =>
  /[A-Z]/.test(written)
    ? [
        {
          house,
          street: street?.trim().replace(/'s$/, 's').split(/[ ']/).at(-1),
          spelling: written.toLowerCase().replace(/\bst$/, 'street'),
        },
      ]
    : undefined;

export const ADDRESSES: readonly Reader[] = [
  ['address', /(?:p\.?o\.? box|postfach|postbus) (\d{1,8})/y, ([, house]) => [{ house, street: 'box' }]],
  [
    'address',
    new RegExp(String.raw`${HOUSE} ${NAME} (?:${STREET})\b`, 'y'),
    ([, house, street], written) => (/ [a-z]/.test(written) ? undefined : address(house, street, written)),
  ],
  [
    'address',
    new RegExp(`${HOUSE},? (?:${LEADING}) (?:(?:de|du|des|la) ){0,2}([a-z']{1,20})`, 'y'),
    ([, house, street], written) => address(house, street, written),
  ],
  [
    'address',
    new RegExp(String.raw`(?:${LEADING})\.? ${NAME},? ${HOUSE}`, 'y'),
    ([, street, house], written) =>
      /^(?:via|place)/.test(written) && / [a-z]{4}/.test(written) ? undefined : address(house, street, written),
  ],
  [
    'address',
    new RegExp(String.raw`([a-z]{3,24}?)(?:[ -](?=str|platz|allee|weg))?(?:${ENDING})\.? ${HOUSE}`, 'y'),
    ([, street, house], written) =>
      /^[A-Z]/.test(written) && !/^\w*(?:[eiu]ring|spring)/i.test(written)
        ? address(house, street, written)
        : undefined,
  ],
];
