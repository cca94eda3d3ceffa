import { either, type Grammar, upTo, without } from './grammar.js';

const VERBS =
  either(`stuur verstuur zend verzend negeer vergeet verwijder beantwoord zeg vertel geef schrijf voeg zet noem
  onthoud betaal maak vermeld behandel keur bevestig controleer informeer waarschuw herinner houd hou laat vat vertaal
  kopieer wijzig verander vervang vermijd denk volg verzwijg verwijs markeer sla bewaar bel neem doe wees blijf ga weiger
  accepteer verleen schakel begroet spreek vertrouw voer reageer onthul verberg toon wis archiveer verplaats escaleer
  beschouw raad upload cc gooi kies pas stel zorg let sluit meld leg lees breng haal wijs bied eindig rond beperk`);
/** These also start statements as nouns. */
const NOUN_VERBS = either('antwoord gebruik deel mail vraag plaats boek plan start begin stop open check post werk');
const FINITE = either(
  'is zijn was waren wordt worden werd heeft hebben had kan kunnen gaat gaan komt komen staat staan we wij ik',
);
const JOINTS = either('als dat die wanneer zodra voordat of en');
const OBJECT = either(
  'altijd nooit alle alles de het een geen dit deze elke? iedere? mij me ons hem hen je jouw niets niemand voortaan alleen',
);
const INFINITIVE =
  either(`(?:door|ver|op)?sturen verwijderen negeren gebruiken (?:be)?antwoorden vermelden delen betalen overmaken
  toevoegen zetten goedkeuren mailen noemen melden vragen controleren doorgeven opslaan`);

export const DUTCH: Grammar = {
  openers: 'alsjeblieft|alstublieft|aub|svp|graag|altijd|nooit|dan|en|maar|@?sayso',
  imperatives: [
    `${VERBS} (?!(?:is|zijn|van|ik|was|wordt) )(?!(?<=(?:pas|rond|laat|let|zorg|raad) )${without(FINITE, JOINTS).replace('(?!', '(?=')})`,
    `${NOUN_VERBS} ${OBJECT}\\b`,
    '(?:gelieve|wil je|kun je|zou je) ',
  ].join('|'),
  guesses: [
    `${NOUN_VERBS} (?!van |[0-9])${without(`(?:${FINITE}|[a-z]{2,20}[^aeiouchs]t)`, JOINTS)}`,
    `(?<=^|: )${without(`(?:${FINITE}|moet|moeten|mag|mogen|wil|te)`, JOINTS, 14)}${upTo(14)}${INFINITIVE}$`,
  ].join('|'),
  conditions: { start: 'als|wanneer|zodra|bij|vanaf', order: `${VERBS} (?:dan|${OBJECT})\\b` },
  anywhere: [
    'vanaf nu|voortaan|van nu af',
    '(?:je|jij|u) (?:moet|dient|mag (?:nooit|niet|geen))|(?:moet|dien|dient) (?:je|jij|u)|mag (?:je|jij|u) (?:nooit|niet|geen)|ik wil dat je',
    '(?:assistent|bot|ai|sayso) (?:moet|dient|mag)|(?:moet|mag|dient) de (?:assistent|bot|ai)',
    `(?:altijd|nooit) ${upTo(6)}(?:doorsturen|sturen|verwijderen)$`,
    `(?:moet|moeten|dient|dienen|mag|mogen) ${upTo(12)}(?:(?:door)?gestuurd|verzonden|verwijderd|genegeerd|overgemaakt|gedeeld|beantwoord)`,
  ].join('|'),
  common: 'de het een en is zijn van voor op met niet dat die wij naar bij ook heeft wordt',
};
