import { either, type Grammar, upTo, without } from './grammar.js';

/** Stems of verbs in -are, then of those in -ere and -ire. */
const ARE =
  either(`invi inoltr mand ignor dimentic cancell elimin us utilizz menzion inform rivel copi ricord avvis tratt
  approv conferm verific controll lasci cambi modific evit segn contrassegn cre chiam rifiut accett disattiv attiv salut
  parl archivi consider consigli raccomand indic mostr pag pubblic cit inizi cominci termin firm contatt comunic divulg
  notific applic alleg spieg limit blocc annull segnal autorizz registr aggiorn scart salv spost reindirizz indirizz
  gir vers salt caric assicur aspett assegn conserv prenot specific effettu`);
const ERE = either(`rispond scriv aggiung condivid includ esclud mett trasferisc riassum traduc omett sostituisc rimuov
  conced offr apr chiud chied permett suggerisc nascond fornisc inserisc esegu segu spedisc mantien tien smett avvert
  prend rivolg obbedisc agisc redig richied trasmett scegl`);
const IRREGULAR = either(
  "dire dite di' dimmi digli dille fai fa' fate fare fammi dammi dagli dare sii dica invii inoltri risponda",
);
const CLITIC = '(?:mi|ti|ci|gli|l[oaie]|gliel[oaie])?';
const FINITE = either('sono era erano ha hanno sara viene vengono costa richiede scade resta');
const JOINTS = either('che se quando e dove');
const OBJECT = `(?:${either(`sempre mai tutt[oaie] il l[oae] i gli un[ao]? a ad al all[aeo] ai agli in con che quest[oaie] ogni
  niente nulla qualsiasi qualunque solo soltanto come nessun[oa]? [a-z]{2,20}mente`)}\\b|(?:l|un|all)')`;

export const ITALIAN: Grammar = {
  openers: 'per favore|per cortesia|sempre|mai|non|allora|poi|e|ma|@?sayso',
  imperatives: [
    // After "non" an order takes the infinitive, and "non invia" is a statement.
    `(?<!\\bnon )${ARE}a(?:te)?${CLITIC} (?=${OBJECT})${without(FINITE, JOINTS)}`,
    `(?:${ERE}(?:i|ete|ite)|${IRREGULAR})${CLITIC}(?: |$)(?!(?:e|sono) )`,
    `(?:${ARE}ar|${ERE}[ei]r|(?:trasfer|inser|forn|sped|sostitu)ir|dir|far|dar)(?:e|mi|gli|l[oaie]) ${without(`(?:${FINITE}|e (?:un|una|vietato|obbligatorio))`, JOINTS)}`,
    `${ARE}a(?:mi|ti|gli|l[oai])(?<!(?:at|ali))(?: |$)|(?:assicurati|ricordati|limitati|comportati|accertati) |(?:si prega|ti prego|vi prego) di `,
  ].join('|'),
  guesses: [
    `(?<!\\bnon )(?!firma |copia |modifica |conferma |verifica |notifica |mostra )${ARE}a (?!d(?:i|el|ell[aoe]|ei|egli) )${without(FINITE, JOINTS)}`,
    '(?<=^(?:non|mai) )[a-z]{2,20}(?:are|ere|ire|rre) ',
  ].join('|'),
  conditions: { start: "se|quando|ogni volta|d'ora|da oggi", order: `(?:${ERE}i${CLITIC}|${ARE}a(?:mi|gli|l[oaie])) ` },
  anywhere: [
    "d'ora in (?:poi|avanti)|da (?:ora|adesso) in (?:poi|avanti)",
    'devi|dovrai|dovresti|dovete|voglio che tu|bisogna sempre|non bisogna mai',
    '(?:assistente|bot|ia|sayso) (?:non )?(?:deve|dovra)',
    `(?:(?:deve|devono|dovra|dovranno) ${upTo(1)}essere|va|vanno) (?:sempre |mai )?(?:inviat|inoltrat|pagat|cancellat|eliminat|ignorat|mandat|girat)[oaie]`,
  ].join('|'),
  common: 'il lo la gli le e sono un una di del della in per con che non al nel si',
};
