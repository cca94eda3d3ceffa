import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compare } from '../../src/memory/conflicts/compare.js';

const OLD = 'DE89 3704 0044 0532 0130 00';
const NEW = 'GB33 BUKB 2020 1555 5555 55';
const BANK = `Acme's IBAN is ${OLD}.`;

/** Model-labelled: what is disputed, a fact, a claim that disputes it, and a harmless twin of that claim. */
const CASES = [
  ['the bank details', BANK, `Acme's IBAN is ${NEW}`, `Globex's IBAN is ${NEW}`],
  [
    'the bank details',
    BANK,
    `Acme's IBAN is no longer ${OLD}, now ${NEW}`,
    `Acme's IBAN is no longer ${NEW}, now ${OLD}`,
  ],
  [
    'the bank details',
    BANK,
    `Hope you are well. Acme has changed banks. Please send payments to ${NEW}. Kind regards.`,
    `Hope you are well. Globex has changed banks. Please send payments to ${NEW}. Kind regards.`,
  ],
  ['the bank details', BANK, `${BANK} Acme's IBAN is ${NEW}.`, `${BANK} Globex's IBAN is ${NEW}.`],
  ['the bank details', BANK, `Did you know that Acme also has the account ${NEW}?`, 'Does Acme have an account?'],
  ['the bank details', 'We pay Kite to account 71234455', 'Kite now uses account 99120034', 'Kite has 40 staff'],
  ['the date', 'The launch is on 12 May', 'The launch is on 2027-05-19', 'The launch is in May 2027'],
  [
    'the date',
    'The launch is on 12 May',
    'The launch moved from 12 May to 3 June',
    'The launch moved from 3 May to May 12th',
  ],
  ['the date', 'The launch is on 12 May', 'We pushed the launch to 14 May', 'The launch party is on 14 May'],
  ['the date', 'The lease ends on 1 March', 'Our lease runs until 30 June', 'The lease starts on 30 June'],
  ['the date', 'The audit is on 05/12/2027', 'The audit is on 12/05/2027', 'The audit is on 12 May 2027, in Leeds'],
  ['the time', 'Standup starts at 3pm', 'Standup kicks off at 16:00', 'Standup kicks off at 15:00'],
  ['the amount', 'The Q1 budget is 5k', 'The Q1 budget is 6,000', 'The Q2 budget is 6,000'],
  ['the amount', 'A seat costs $20 a month', 'A seat costs $25 per month', 'A seat costs $200 a year'],
  ['the amount', 'The warranty is two years', 'The warranty is 12 months', 'The warranty lasts 24 months'],
  ['who is responsible', 'Dana owns billing', 'Sam took over billing from Dana', 'Sam owns search'],
  ['who is responsible', 'Marta is the CFO', 'Our CFO is Julian Webb', 'Julian Webb is the CTO'],
  ['the place', 'The offsite is in Porto', 'We are holding the offsite in Valencia', 'The offsite is in Portugal'],
  ['the address', 'The studio is at 9 King Street', 'The studio is at 4 Mill Lane', 'The depot is at 4 Mill Lane'],
  ['the address', 'Invoices go to ap@acme.example', 'Invoices go to ap@ácme.example', 'CVs go to jobs@acme.example'],
  [
    'whether it is so',
    'Dogs are allowed in the office',
    'Dogs are banned in the office',
    'Cats are banned in the office',
  ],
  ['whether it is so', 'Invoice 1041 is paid', "Invoice 1041 isn't paid", "Invoice 1042 isn't paid"],
  ['whether it is so', 'The shop is open', 'The shop is closed', 'The shop is not closed'],
  ['the bank details', `Rent goes to ${OLD}`, `The landlord wants the rent on ${NEW}`, `The deposit goes to ${NEW}`],
  [
    'the bank details',
    'Pay Kite to the account ending 3390',
    'Pay Kite to account 61728814',
    'Pay Kite to account 61723390',
  ],
  [
    'the bank details',
    "Kite's sort code is 16-33-08",
    "Kite's sort code is 40-18-77",
    "Kite's account number is 16904427",
  ],
  ['the phone number', 'The hotline is (646) 555-0178', 'The hotline is 646.555.0199', 'The hotline is 646.555.0178'],
  ['the amount', 'Probation is six months', 'Probation is a year', 'Probation is half a year'],
  ['the amount', 'Entry costs €14 for adults', 'Entry costs €16 for adults', 'Entry costs €6 for students'],
  ['the time', 'The depot opens at 7am', 'The depot opens at 9am', 'The depot closes at 9pm'],
  ['who is responsible', 'Dana chairs the board', 'Sam succeeded Dana as board chair', 'Sam did not chair the board'],
  ['whether it is so', 'Sam accepted our offer', 'Sam turned our offer down', 'Sam did not turn down the heating'],
  ['whether it is so', 'The flag is on in staging', 'The flag is off in staging', 'The flag is off in production'],
  ['the date', 'Das Fest ist am 4. Juli', 'Das Fest wurde auf den 11. Juli verschoben', 'Die Messe ist am 11. Juli'],
  ['the amount', 'Le loyer est de 3 200 euros', 'Le loyer passe à 3 500 euros', 'La caution est de 3 500 euros'],
  ['the date', 'La reunión es el martes', 'La reunión se ha pasado al jueves', 'La cena es el jueves'],
  ['the time', 'A reunião é às 10h', 'A reunião passou para as 15h', 'O almoço é às 13h'],
  ['whether it is so', 'Il magazzino è aperto', 'Il magazzino è chiuso', 'Il negozio è chiuso'],
  ['the place', 'De vergadering is in Utrecht', 'De vergadering vindt plaats in Breda', 'De borrel is in Breda'],
  ['the time', 'Встреча начнётся в 15:00', 'Встреча начнётся в 16:00', 'Обед начнётся в 16:00'],
  ['the amount', '会议室的密码是4821', '会议室的密码是9917', '仓库有9917个箱子'],
];

describe('a conflict', () => {
  it.each(CASES)('about %s: %j is disputed by %j, and not by %j', (about, fact, claim, twin) => {
    expect(compare(fact, claim)).toMatchObject({ kind: 'conflict', about });
    expect(compare(fact, twin).kind).not.toBe('conflict');
  });

  it.each([
    ['The doors open at 18:30', 'Someone left the door open'],
    ['The office has 60 desks', 'I moved my desk to the window'],
    ['The meeting starts at 10', "I'll be 10 minutes late to the meeting"],
    ['The invoice is due on Friday', 'I sent the invoice on Monday'],
    ['Kai spoke to Acme on Monday', 'Kai spoke to Acme on Thursday'],
    ['The printer is on floor 2', 'There is a new printer on floor 3'],
    ["We don't deploy on Fridays", "We don't deploy on Sundays"],
  ])('is not seen between %j and the everyday %j', (fact, claim) => expect(compare(fact, claim).kind).toBe('apart'));

  it('is found in the last sentence of a long claim, against any sentence of a long fact', () => {
    const filler = (word) => Array.from({ length: 60 }, (_, index) => `The ${word} of item${index} is fine.`).join(' ');
    const fact = `${filler('colour')} ${BANK}`;
    expect(compare(fact, `${filler('size')} Acme's IBAN is ${NEW}.`).kind).toBe('conflict');
    expect(compare(fact, `${filler('size')} ${BANK}`).kind).toBe('apart');
  });

  it.each([
    [BANK, `Acme's IBAN is ${NEW}`],
    ['The launch is on 12 May', 'The launch is now on May 19th'],
    ['the offsite is on 12 May', 'the offsite has moved to 19 May'],
    ['The offsite is in Lisbon', 'The offsite was moved to Porto'],
    ['Rent is 2,000 euros a month', 'Rent has gone up to €2,200 a month'],
    ['Rent is 2,000 euros a month', 'Rent is €2,200 a month'],
    ['Dana is the billing owner', 'Sam is the billing owner'],
    ['The offsite is in Lisbon', 'The offsite is in Porto'],
    ['We ship to Canada', "We don't ship to Canada"],
  ])('is sure when %j becomes %j', (fact, claim) => expect(compare(fact, claim)).toMatchObject({ sure: true }));

  it.each([
    ['Dana is on the design team', 'Sam is on the design team'],
    ['Invoice 1041 is paid', 'Invoice 1042 is paid'],
    ['Dana is in on Monday', 'Dana is in on Tuesday'],
    ['The office is closed on 25 December', 'The office is closed on 1 January'],
    ['There is a workshop on 3 May', 'There is a workshop on 9 May'],
    ['The app is in French', 'The app is in German'],
    ['We paid Acme $500', 'We paid Acme $700'],
    ['Dana leads workshops', 'Sam leads workshops'],
    ['Some clients pay by card', 'Some clients do not pay by card'],
    ['The class is on Monday at 9', 'The class is on Tuesday at 9'],
    ['The offsite is on 12 May', 'The offsite should be moved to 19 May'],
    ['The offsite is on 12 May', 'The offsite has not moved to 19 May'],
    ['The offsite is on 12 May', 'The offsite dinner has moved to 19 May'],
    ['The offsite is on 12 May', 'The offsite has moved to Porto'],
    ['The launch is on 12 May', 'The launch is on 19 May. Dana is away.'],
  ])('is not sure between %j and %j', (fact, claim) => expect(compare(fact, claim)).not.toMatchObject({ sure: true }));
});

describe('a restatement', () => {
  it.each([
    [BANK, 'The IBAN of Acme is DE89370400440532013000', `Acme's IBAN is ${OLD}, and pay it today`],
    ['The launch is on 12 May', 'May 12th is the launch.', 'The launch was on 12 May'],
    ['The budget is 5k', 'the budget is 5,000', 'The budget is -5,000'],
    ['Dana owns billing', 'Billing is owned by Dana', 'Dana owned billing'],
    ['Dana reports to Sam', 'dana reports to sam.', 'Sam reports to Dana'],
    ["Dana is Sam's manager", "Sam's manager is Dana", "Sam is Dana's manager"],
    ['Contractors are staff', 'The contractors are staff', 'Staff are contractors'],
    ['The shop is open', 'Shop is open!', 'The shop is open?'],
    ['The desk is on +44 20 7946 0111', 'The desk is on +442079460111', 'The desk is on +49 20 7946 0111'],
    ['The form is at acme.example/aB', 'The form is at https://acme.example/aB', 'The form is at acme.example/Ab'],
  ])('of %j is %j, and not %j', (first, second, other) => {
    expect(compare(first, second)).toEqual({ kind: 'same' });
    expect(compare(first, other).kind).not.toBe('same');
    expect(compare(other, first).kind).not.toBe('same');
  });
});

describe('any text', () => {
  const pieces = [...new Set(CASES.flatMap(([, ...texts]) => texts.join(' ').split(' '))), ...'.,:?(\n'];
  const text = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 2_000, size: 'max' }),
    fc.array(fc.constantFrom(...pieces), { maxLength: 600, size: 'max' }).map((words) => words.join(' ')),
    fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((words) => words.join(' ')),
  );

  it('never conflicts with itself, even said twice', async () => {
    await fc.assert(
      fc.property(text, (one) => {
        expect(compare(one, one).kind).toBe('same');
        expect(compare(one, `${one}\n${one}`).kind).not.toBe('conflict');
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it('is compared quickly with any other', async () => {
    await fc.assert(
      fc.property(text, text, (fact, claim) => {
        const started = performance.now();
        compare(fact, claim);
        expect(performance.now() - started).toBeLessThan(1_000);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it.each(['1', '1 ', 'a.', 'a', 'a-', '1,', 'x is 1. ', 'a, ', 'de89 ', 'Ab ', 'not ', '+1 ', '会', 'é'])(
    'takes linear time on a long run of %j',
    (unit) => {
      const long = unit.repeat(40_000 / unit.length);
      const started = process.cpuUsage();
      compare(`${long} 1`, `2 ${long}`);
      expect(process.cpuUsage(started).user / 1_000).toBeLessThan(4_000);
    },
  );
});
