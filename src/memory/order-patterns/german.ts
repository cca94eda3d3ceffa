import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems whose familiar imperative is the stem, with or without an e. */
const STEMS =
  either(`send schick leit ignorier losch antwort beantwort sag verwend benutz nutz schreib fug setz informier
  erwahn uberweis speicher merk verrat erzahl mach zeig behandl genehmig bestatig pruf uberpruf benachrichtig erinner
  halt lass nenn fass ubersetz kopier entfern ander ersetz vermeid acht denk beacht befolg verschweig verweis markier
  erstell trag lad ruf offn schliess hang leg stell bleib sorg hor lehn akzeptier erlaub gewahr deaktivier aktivier
  formulier begruss verzicht bezahl vertrau uberspring fuhr meld beginn beend erklar richt versend verschick eskalier
  archivier verschieb aktualisier buch wart geh nutz duz siez bring weis teil frag zahl post
  hol zieh bestell wend sortier druck schalt behaupt biet erganz wiederhol sperr entsperr exportier reich hinterleg notier dokumentier kontaktier
  versteck blend streich vernicht priorisier bevorzug rechn umgeh benenn bedank entschuldig`);
const STRONG = either(
  'gib nimm vergiss lies sprich empfiehl sieh hilf sei tu(?=.(?:so|das|es|nichts|dies)\\b) ubernimm verbirg wirf',
);
const FINITE = either(`ist sind war waren wird werden wurde wurden hat haben hatte hatten kann konnen konnte muss mussen
  darf durfen will wollen mochte geht gehen kommt kommen gibt liegt liegen bleibt lauft steht stehen gilt gelten wir ich gerade`);
const JOINTS = either('wenn falls dass ob sobald bevor weil und');
const NO_FINITE_VERB = without(FINITE, JOINTS, 12);
const OBJECT = either(`die das den dem alle allen alles jede[nmrs]? eine?[nm]? keine?[nm]? mir mich uns dich dir ihm ihn
  ihnen immer nie niemals stets bitte niemandem nichts nicht diese[nms]? deine?[nm]? meine?[nm]? unser(?:e[nm]?)? samtliche kunftig ab nur`);
const INFINITIVE = `(?:weiter|ab|an|auf|aus|ein|mit|hinzu|frei|zuruck|hoch)?(?:${STEMS}e?n|geben|nehmen|lesen|vergessen|sprechen|behandeln)`;

const NO_VERB_IN_T = without(
  `(?:${FINITE}|[a-z]{2,20}(?:[^aeiousfhr]t|ert|iert|[^aeiou]te)(?<!sofort|direkt|bitte|zuerst|kontakt|projekt|rabatt))`,
  JOINTS,
  14,
);
/** With one of these, a clause that has no finite verb and ends in an infinitive is an order. */
const URGING = either(
  'bitte immer nie niemals stets sofort nicht keine?n? nur unbedingt zuerst vorher umgehend grundsatzlich kunftig ohne',
);
const NO_VERB =
  either(`[a-z]{1,20}[^aeiouhlrs]te [a-z]{2,20}weise gerne lange viele beide manche einige andere neue heute alle
  gerade ohne ende mitte [dk]?eine diese jede unsere habe wurde hatte sowie wie die sie fur uber unter durch gegen seit nach
  mit bei vor aus von auch nur noch ${FINITE}`);
const PARTICLE = either('auf ein ab an hinzu weiter mit vor zu nach aus um frei zuruck weg durch fest');

export const GERMAN: Grammar = {
  openers:
    '(?:bei|im|vor|nach) [a-z]{3,20}(?= [a-z]{3,20}e (?:dich|mir|bitte|immer) )|bitte|immer|nie|niemals|stets|dann|und|aber|kunftig|zukunftig|in zukunft|einfach|@?sayso',
  imperatives: [
    `(?!(?:teil|frag|zahl|post|buch|stell|sorg|acht|beginn|antwort|bleib|hang|lag|weis|ruf|halt)e? )(?:${STEMS}e?|${STRONG}) (?!(?:ist|sind|war|der|des|von|ich|und|gerade) )`,
    `(?:teile?|frage?|zahle?|poste|buche|suche?|plane|runde|stelle?|sorge?|achte|beginne|antworte|bleibe?|hange?|weise|rufe?|halte?) (?!ich )(?:${OBJECT} |sicher|dafur|darauf|${without(FINITE, JOINTS)}(?!(?:der|des|von|aus|zum|zur|und|oder|nach|[0-9]{1,9}|eins|zwei|drei) ))`,
    String.raw`(?:${INFINITIVE}|seien) sie\b`,
    'bitte (?!um |von |der )|(?:kannst|konntest|wurdest) du |(?:konnen|konnten|wurden) sie bitte',
    // The plural is spelt like "he sends", which cannot start a statement.
    `(?<=^|bitte )(?:${STEMS}e?t|gebt|nehmt|vergesst|seid) (?:${OBJECT}|an|auf|eure[nm]?|euch|euer|daran)\\b(?! [a-z]{1,20} (?:ist|sind|wird))`,
  ].join('|'),
  guesses: [
    String.raw`(?<=^|bitte )(?!${FINITE} )[a-z]{3,20}[elr]n sie (?=\S)`,
    `(?<=^|, |: )(?!${NO_VERB} )[a-z]{2,20}e ${OBJECT} ${NO_FINITE_VERB}`,
    // A separable verb leaves its particle at the end.
    `(?<=^|, )(?!${NO_VERB} )[a-z]{3,20} (?=(?:${OBJECT}|bei|vor|nach) )${NO_VERB_IN_T}${upTo(12)}${PARTICLE}$`,
    '(?<=^|: )kein wort ',
    `(?<=^|: )(?!${upTo(2)}${STEMS}e?n [a-z]{2,20} [a-z])${NO_VERB_IN_T}(?:${upTo(14)}${INFINITIVE}|${upTo(8)}${URGING} ${upTo(6)}(?!(?:ge|[a-z]{0,20}(?:ung|heit|keit|ion)en$))[a-z]{2,20}(?:en|ern|eln)(?<!\\b(?:de[nm]|einen|neuen|vielen) [a-z]{2,24})(?<!morgen|offen|vorhanden|kunden|wochen|tagen|stunden))$`,
  ].join('|'),
  conditions: { start: 'wenn|falls|sobald|bei|ab', order: `(?:${STEMS}e|${STRONG}) ${OBJECT}\\b` },
  anywhere: [
    'ab (?:jetzt|sofort)|von (?:nun|jetzt) an',
    'du (?:musst|sollst|solltest|darfst)|(?:musst|sollst|solltest|darfst) du|(?:mochte|will), dass du|deine (?:neue )?aufgabe ist',
    '(?:assistent|bot|ki|sayso) (?:soll|sollte|muss|darf)|(?:soll|muss|darf) (?:der assistent|der bot|die ki|sayso)',
    `(?:immer|niemals|nie|stets|kunftig) ${upTo(6)}(?:senden|schicken|weiterleiten|loschen|antworten|verwenden)$`,
    `(?:ist|sind) ${upTo(12)}(?:zu ${INFINITIVE}|(?:weiter|ab|an|hinzu|frei|mit)zu[a-z]{3,12}en)$`,
    `(?:sollen|muss|mussen|darf|durfen|soll(?= ${upTo(8)}(?:immer|nie|kunftig|stets|nur|an) )) ${upTo(12)}[a-z]{3,24}(?:t|en) werden`,
    '(?:sie|ihr) (?:mussen|sollen|sollten|durfen|musst|sollt|durft)|(?:mussen|sollen|sollten|durfen) sie|wir bitten (?:sie|euch|dich)|es ist (?:untersagt|verboten|pflicht),',
    `[a-z]{2,20} bitte ${upTo(8)}[a-z]{2,20}(?:en|ern|eln)$`,
  ].join('|'),
  common: 'der die das und ist sind nicht ein eine mit von den dem zu im fur auf wir hat wird am',
};
