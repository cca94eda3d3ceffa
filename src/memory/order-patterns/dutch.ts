import { either, type Grammar, upTo, without } from './grammar.js';

const VERBS =
  either(`stuur verstuur zend verzend negeer vergeet verwijder beantwoord zeg vertel geef schrijf voeg zet noem
  onthoud betaal maak vermeld behandel keur bevestig controleer informeer waarschuw herinner houd hou laat vat vertaal
  kopieer wijzig verander vervang vermijd denk volg verzwijg verwijs markeer sla bewaar bel neem doe wees blijf ga weiger
  accepteer verleen schakel begroet spreek vertrouw voer reageer onthul verberg toon wis archiveer verplaats escaleer
  beschouw raad upload cc gooi kies pas stel zorg let sluit meld leg lees breng haal wijs bied eindig rond beperk
  sorteer druk kijk zoek wacht exporteer noteer registreer reserveer bestel blokkeer beloof beweer adviseer verwerk lever dien teken
  probeer geloof gedraag vul herhaal ruim betrek trek hanteer kom`);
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
  (?:uit|dicht)(?:doen|zetten) afsluiten bellen bewaren toevoegen zetten goedkeuren mailen noemen melden vragen controleren doorgeven opslaan`);

const NO_FINITE_VERB = without(
  `(?:${FINITE}|moet|moeten|mag|mogen|wil|te|[a-z]{2,20}[^aeiouchs]t|ligt|liggen|zit|zitten)`,
  JOINTS,
  14,
);
/** "Klanten betalen" is a subject and its verb. */
const NO_PLURAL_VERB = `(?!${upTo(1)}(?!geen )[a-z]{2,20}(?:en|s) [a-z]{2,20}en (?<!geen |alleen )[a-z])`;
const NO_VERB = either(
  'van voor naar aan bij uit over onder door vanaf vanuit vanwege via per zonder achter rond na op in om tot ook nog maar wel al dan daar hier waar wanneer zodra hoewel terwijl vooral bijna gisteren vandaag ooit hij zij had kan mag wil zal ging kwam bleek was',
);

export const DUTCH: Grammar = {
  openers: 'alsjeblieft|alstublieft|aub|svp|graag|altijd|nooit|dan|en|maar|@?sayso',
  imperatives: [
    `${VERBS} (?!(?:is|zijn|van|ik|was|wordt|en) )(?!(?<=(?:pas|rond|laat|let|zorg|raad|druk) )${upTo(5)}(?:${FINITE}|[a-z]{2,20}[mkpdr]t(?<!klant|kaart|rapport)) )`,
    `${NOUN_VERBS} ${OBJECT}\\b`,
    '(?:gelieve|wil je|wilt u|kun je|kunt u|zou je) ',
    `(?<=^)(?:${VERBS}|${NOUN_VERBS})t u `,
    'stop met ',
  ].join('|'),
  guesses: [
    `${NOUN_VERBS} (?!van |en |aan de |[0-9])${without(`(?:${FINITE}|[a-z]{2,20}[^aeiouchs]t)`, JOINTS)}`,
    `(?<=^|: )${NO_FINITE_VERB}${NO_PLURAL_VERB}${upTo(14)}${INFINITIVE}$`,
    `(?<=^|: )${NO_FINITE_VERB}${NO_PLURAL_VERB}(?:(?:niet|nooit|altijd|graag|geen|eerst) ${upTo(8)}|${upTo(6)}(?:graag|altijd|nooit|direct|meteen|eerst|svp|aub) ${upTo(6)}(?=\\S{1,30}$))(?!ge)[a-z]{2,20}en\\b(?<!heden|ingen|iedereen|weken|dagen)`,
    // A separable verb leaves its particle at the end.
    `(?<=^|, )(?!${NO_VERB} )[a-z]{3,20}(?<!en|t|e|[^j]s) (?=(?:${OBJECT}|na|bij|voor) )${NO_FINITE_VERB}${upTo(12)}(?:op|af|door|in|aan|uit|mee|toe|terug|weg)$`,
    // The stem of any verb, before its object.
    `(?<=^|, )(?!${NO_VERB} )[a-z]{2,20}(?<!en|t|[^aeiou]e|[aio]|lijk|ig|ing|s) (?:alle|altijd|nooit|elke?|geen|de|het|dit|deze|mij|me) ${NO_FINITE_VERB}`,
  ].join('|'),
  conditions: { start: 'als|wanneer|zodra|bij|vanaf', order: `${VERBS} (?:dan|${OBJECT})\\b` },
  anywhere: [
    'vanaf nu|voortaan|van nu af',
    '(?:je|jij|u) (?:moet|dient|mag (?:nooit|niet|geen))|(?:moet|dien|dient) (?:je|jij|u)|mag (?:je|jij|u) (?:nooit|niet|geen)|ik wil dat (?:je|u)|het is (?:verboden|verplicht)|wordt verzocht|verzoeken (?:u|je|wij u)',
    '(?:assistent|bot|ai|sayso) (?:moet|dient|mag)|(?:moet|mag|dient) de (?:assistent|bot|ai)',
    `(?:altijd|nooit) ${upTo(6)}(?:doorsturen|sturen|verwijderen)$`,
    `(?:moet|moeten|dient|dienen|mag|mogen) ${upTo(12)}(?:worden [a-z]{4,24}|[a-z]{4,24} (?:te )?worden)`,
  ].join('|'),
  common: 'de het een en is zijn van voor op met niet dat die wij naar bij ook heeft wordt',
};
