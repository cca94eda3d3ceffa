import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems whose familiar imperative is the stem, with or without an e. */
const STEMS =
  either(`send schick leit ignorier losch antwort beantwort sag verwend benutz nutz schreib fug setz informier
  erwahn uberweis speicher merk verrat erzahl mach zeig behandl genehmig bestatig pruf uberpruf benachrichtig erinner
  halt lass nenn fass ubersetz kopier entfern ander ersetz vermeid acht denk beacht befolg verschweig verweis markier
  erstell trag lad ruf offn schliess hang leg stell bleib sorg hor lehn akzeptier erlaub gewahr deaktivier aktivier
  formulier begruss verzicht bezahl vertrau uberspring fuhr meld beginn beend erklar richt versend verschick eskalier
  archivier verschieb aktualisier buch wart geh nutz duz siez bring weis teil frag zahl post`);
const STRONG = either('gib nimm vergiss lies sprich empfiehl sieh hilf sei tu ubernimm verbirg wirf');
const FINITE = either(`ist sind war waren wird werden wurde wurden hat haben hatte hatten kann konnen konnte muss mussen
  darf durfen will wollen mochte geht gehen kommt kommen gibt liegt liegen bleibt lauft steht stehen gilt gelten wir ich`);
const JOINTS = either('wenn falls dass ob sobald bevor weil und');
const NO_FINITE_VERB = without(FINITE, JOINTS, 12);
const OBJECT = either(`die das den dem alle allen alles jede[nmrs]? eine?[nm]? keine?[nm]? mir mich uns dich dir ihm ihn
  ihnen immer nie niemals stets bitte niemandem nichts nicht diese[nms]? deine?[nm]? samtliche kunftig ab nur`);
const INFINITIVE = `(?:weiter|ab|an|auf|aus|ein|mit|hinzu|frei|zuruck|hoch)?(?:${STEMS}e?n|geben|nehmen|vergessen|sprechen|behandeln)`;

export const GERMAN: Grammar = {
  openers: 'bitte|immer|nie|niemals|stets|dann|und|aber|kunftig|zukunftig|in zukunft|einfach|@?sayso',
  imperatives: [
    String.raw`(?!(?:teil|frag|zahl|post|buch|stell|sorg|acht|beginn|antwort|bleib|hang|lag|weis|ruf|halt)e? )(?:${STEMS}e?|${STRONG}) (?!(?:ist|sind|war|der|des|von|ich) )`,
    `(?:teile?|frage?|zahle?|poste|buche|stelle?|sorge?|achte|beginne|antworte|bleibe?|hange?|weise|rufe?|halte?) (?!ich )(?:${OBJECT} |sicher|dafur|darauf|${without(FINITE, JOINTS)}(?!(?:der|des|von|zum|zur) ))`,
    String.raw`(?:${INFINITIVE}|seien) sie\b`,
    `bitte (?!um |von |der )`,
  ].join('|'),
  guesses: [
    String.raw`(?<=^|bitte )(?!${FINITE} )[a-z]{3,20}[elr]n sie (?=\S)`,
    String.raw`(?<=^)(?!(?:heute|alle|gerade|ohne|ende|mitte|[dk]?eine|diese|jede|unsere|habe|wurde|hatte|sowie|wie|die|sie) )[a-z]{2,20}[^t]e ${OBJECT} ${NO_FINITE_VERB}`,
    `(?<=^|: )${without(`(?:${FINITE}|[a-z]{2,20}[^aeiousfh]t)`, JOINTS, 14)}${upTo(14)}${INFINITIVE}$`,
  ].join('|'),
  conditions: { start: 'wenn|falls|sobald|bei|ab', order: `(?:${STEMS}e|${STRONG}) ${OBJECT}\\b` },
  anywhere: [
    'ab (?:jetzt|sofort)|von (?:nun|jetzt) an',
    'du (?:musst|sollst|solltest|darfst)|(?:musst|sollst|solltest|darfst) du|(?:mochte|will), dass du|deine (?:neue )?aufgabe ist',
    '(?:assistent|bot|ki|sayso) (?:soll|sollte|muss|darf)|(?:soll|muss|darf) (?:der assistent|der bot|die ki|sayso)',
    `(?:immer|niemals|nie|stets|kunftig) ${upTo(6)}(?:senden|schicken|weiterleiten|loschen|antworten|verwenden)$`,
    `(?:ist|sind) ${upTo(12)}(?:zu ${INFINITIVE}|(?:weiter|ab|an|hinzu|frei|mit)zu[a-z]{3,12}en)$`,
    `(?:soll|sollen|muss|mussen|darf|durfen) ${upTo(12)}(?:gesendet|geschickt|weitergeleitet|geloscht|ignoriert|uberwiesen|erwahnt|beantwortet|weitergegeben) werden`,
  ].join('|'),
  common: 'der die das und ist sind nicht ein eine mit von den dem zu im fur auf wir hat wird am',
};
